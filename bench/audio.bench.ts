// Audio devices, on virtual interfaces whose cables are known to the sample. It needs JACK's tools and baresip.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import type { InterfaceCalibration } from '../calibration/device/record.ts';
import { residualsOf } from '../calibration/residuals.ts';
import { percentile } from '../engine/statistics.ts';
import { hostNow } from '../native/clock.ts';
import { homePath } from '../native/home.ts';
import { crossWire, RIG_RATE_HZ, type Rig, type Socket, withRig } from '../test/support/audio/rig.ts';
import { startTurnscope, turnscope } from './cli.ts';
import { report } from './row.ts';

const REFERENCE = ['--reference-channel', 2];
const TURNS = 9;

const between = (least: number, most: number): number => least + Math.random() * (most - least);
const run = promisify(execFile);

/** jack_iodelay's round trip through one socket, once two of its readings in a row agree. */
async function ioDelay(rig: Rig, socket: Socket): Promise<number> {
  const inRig = { env: { ...process.env, ...rig.env } };
  const peer = spawn('stdbuf', ['-oL', 'jack_iodelay'], {
    ...inRig,
    stdio: ['ignore', 'pipe', 'ignore'],
    timeout: 10_000,
  });
  const gone = once(peer, 'exit');
  const { output, input } = rig.portsOf(socket);
  let [wired, last] = [false, Number.NaN];
  try {
    for await (const line of createInterface({ input: peer.stdout })) {
      if (!wired && line.includes('threshold')) {
        await run('jack_connect', ['jack_delay:out', output], inRig);
        await run('jack_connect', [input, 'jack_delay:in'], inRig);
        wired = true;
      }
      const samples = Number(/([\d.]+) frames .*roundtrip/.exec(line)?.[1]);
      if (Math.abs(samples - last) < 0.002) return samples;
      if (!Number.isNaN(samples)) last = samples;
    }
    return Number.NaN;
  } finally {
    peer.kill();
    await gone;
  }
}

await withRig(['desk'], async (rig) => {
  const [own, peer] = [0, 1].map(() => ({ errors: [] as number[], wallsS: [] as number[] }));
  const peersOwnLoop = await ioDelay(rig, 'desk:2');
  for (const delaySamples of [0, between(20, 2000), between(2000, 48_000), 48_000]) {
    await rig.wire('desk:1', 'desk:1', { delaySamples });
    const { lines, wallS } = await turnscope(['calibrate', '--device', 'desk', ...REFERENCE, '--json'], rig.env);
    const { loop_delay_samples = Number.NaN }: InterfaceCalibration = JSON.parse(lines[0]);
    own.errors.push(Math.abs(loop_delay_samples - delaySamples));
    own.wallsS.push(wallS);
    const startNs = hostNow();
    peer.errors.push(Math.abs((await ioDelay(rig, 'desk:1')) - peersOwnLoop - delaySamples));
    peer.wallsS.push((hostNow() - startNs) / 1e9);
  }
  const worst = ({ errors, wallsS }: typeof own): string =>
    `at worst ${Math.max(...errors).toFixed(4)} samples and ${Math.max(...wallsS).toFixed(1)} s`;
  report({
    measure: "A cable's delay, four from 0 to 48,000 samples",
    goal: '≤ 0.1 sample, 10 s each',
    figure: `${worst(own)}, over two or three openings`,
    baseline: `jack_iodelay: ${worst(peer)}, in one opening`,
    met: Math.max(...own.errors) <= 0.1 && Math.max(...own.wallsS) <= 10,
  });
});

await withRig(['desk', 'far'], async (rig) => {
  await crossWire(rig, 'desk', 'far');
  const delaysMs = Array.from({ length: TURNS }, () => between(400, 900).toFixed(3));
  const answering = ['--listen', 'device:far', '--delay', delaysMs.join(), '--answer', 'short-answer', '--json'];
  const responder = startTurnscope(['respond', ...answering, ...REFERENCE], rig.env);
  await responder.firstLine;
  const folder = homePath('sweep');
  const asking = ['--stimulus', 'probe', '--turns', TURNS, '--patience', 0, '--greeting-wait', 0, '--out', folder];
  await turnscope(['measure', 'device:desk', ...asking, ...REFERENCE], rig.env);
  const truths = (await responder.stop()).lines.slice(1).map((line) => JSON.parse(line));
  const { points } = await residualsOf(folder, truths);
  const errors = points.map(({ residual_ms }) => (Math.abs(residual_ms) * RIG_RATE_HZ) / 1000);
  report({
    measure: 'A sweep through two audio interfaces, at 48 kHz',
    goal: 'p95 ≤ 2 samples',
    figure: `p95 ${percentile(errors, 95).toFixed(2)} samples, over ${points.length} of ${TURNS} turns`,
    baseline: 'one buffer, by which a driver can move between openings: 1024 samples',
    met: percentile(errors, 95) <= 2,
  });
});
