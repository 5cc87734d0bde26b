// The regression gate in simulation, and what it costs to export, verify and compare.
import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { statSync, writeFileSync } from 'node:fs';
import { normal, seededRandom } from '../engine/random.ts';
import { reportsJson } from '../engine/report/json.ts';
import { generateKey, publicKeyLine, secretKeyText } from '../engine/report/signing/minisign.ts';
import { homePath } from '../native/home.ts';
import { conversation } from '../test/support/conversation.ts';
import { captureBytes } from '../test/support/pcap.ts';
import { reportsOf } from '../test/support/reports.ts';
import { failedRuns } from '../test/support/simulation.ts';
import { packetsOf, rtpOf } from '../test/support/wire-call.ts';
import { type Finished, turnscope } from './cli.ts';
import { report } from './row.ts';

const RUNS = 1500;
const key = generateKey();
process.env.TURNSCOPE_SIGNING_KEY = secretKeyText(key);
const cost = ({ wallS, peakMb }: Finished): string => `${wallS.toFixed(2)} s, ${Math.round(peakMb)} MB`;

async function hundredTurns(): Promise<void> {
  const talk = await conversation(120_000, 8000);
  const [asked, answered] = [await rtpOf(talk.caller, { ssrc: 1 }), await rtpOf(talk.agent, { ssrc: 2 })];
  const packets = Array.from({ length: 10 }, (_, call) =>
    packetsOf({
      callId: `call-${call}`,
      atMs: 1000 + call * 121_000,
      caller: { host: '192.0.2.1', port: 10_000 + 2 * call, packets: asked },
      agent: { host: '192.0.2.2', port: 20_000 + 2 * call, packets: answered },
    }),
  );
  const [capture, run, bundle] = ['calls.pcap', 'run', 'evidence.zip'].map((name) => homePath(name));
  writeFileSync(capture, captureBytes(packets.flat()));
  await turnscope(['analyze', capture, '--out', run]);
  const baseline = `analyze alone: ${cost(await turnscope(['analyze', run]))}`;
  for (const [what, args] of [
    ['Export 100 turns as a signed bundle', ['export', run, '--out', bundle]],
    ['Verify that bundle, deriving every figure again', ['verify', bundle]],
    ['Export 100 turns as a PDF', ['export', run, '--out', homePath('report.pdf')]],
  ] as const) {
    const done = await turnscope(args);
    report({
      measure: what,
      goal: 'within 5 s',
      figure: cost(done),
      baseline,
      met: done.code === 0 && done.wallS <= 5,
    });
  }
}

async function largeFile(): Promise<void> {
  const file = homePath('large.wav');
  writeFileSync(file, Buffer.concat([Buffer.from('RIFF'), randomBytes(100e6)]));
  await turnscope(['sign', file]);
  const done = await turnscope(['verify', file]);
  const startMs = performance.now();
  const { status } = spawnSync('minisign', ['-V', '-P', publicKeyLine(key), '-m', file]);
  report({
    measure: 'Verify the signature of 100 MB',
    goal: 'within 2 s',
    figure: cost(done),
    baseline:
      status === 0 ? `minisign: ${((performance.now() - startMs) / 1000).toFixed(2)} s` : 'minisign did not verify it',
    met: done.code === 0 && done.wallS <= 2,
  });
}

async function largeComparison(): Promise<void> {
  const random = seededRandom(3);
  const [a, b] = ['a.json', 'b.json'].map((name) => homePath(name));
  const call = (): number[] => Array.from({ length: 10 }, () => 800 + 100 * normal(random));
  for (const file of [a, b]) writeFileSync(file, reportsJson(reportsOf(Array.from({ length: 1000 }, call))));
  const done = await turnscope(['compare', a, b]);
  report({
    measure: 'Compare two reports of 10,000 turns',
    goal: 'within 2 s',
    figure: cost(done),
    baseline: `each is ${Math.round(statSync(a).size / 1e6)} MB of JSON`,
    met: done.code === 0 && done.wallS <= 2,
  });
}

await hundredTurns();
await largeFile();
await largeComparison();
for (const slowerMs of [0, 150]) {
  const failed = failedRuns({ runs: RUNS, calls: 10, slowerMs, seed: 100 + slowerMs });
  report({
    measure: `A 50 ms regression tolerance fails an agent that is ${slowerMs} ms slower (simulated: 10 calls of 5 turns a side, sd 100 ms)`,
    goal: slowerMs === 0 ? 'in under 0.5% of runs' : 'in at least 95% of runs',
    figure: `${failed} of ${RUNS} (${((100 * failed) / RUNS).toFixed(1)}%)`,
    baseline: slowerMs === 0 ? 'comparing bare medians, in theory: 2.3%' : '',
    met: slowerMs === 0 ? failed < RUNS / 200 : failed >= 0.95 * RUNS,
  });
}
