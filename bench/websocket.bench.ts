// Accuracy at the WebSocket point, against the mock engine's own log, and the split of a turn through a connector.
import { sweepDelaysMs } from '../calibration/delays.ts';
import { residualsOf } from '../calibration/residuals.ts';
import type { Report } from '../engine/report/schema.ts';
import { percentile } from '../engine/statistics.ts';
import { homePath } from '../native/home.ts';
import { withConnector } from '../test/support/connector.ts';
import { startTurnscope, turnscope } from './cli.ts';
import { report } from './row.ts';

const [CALLS, TURNS] = [14, 3];
const QUICK = ['--stimulus', 'probe', '--patience', 0, '--greeting-wait', 200, '--no-calibrate', '--json'];
const FAULTS = { uplinkMs: 83, downlinkMs: 141 };

const ms = (value: number): string => `${value.toFixed(3)} ms`;
const p95Of = (errorsMs: number[]): number => percentile(errorsMs.map(Math.abs), 95);
let runs = 0;

/** Each reported turn's figure, less the wait that the engine logged. */
async function errorsMs(protocol: string, env: NodeJS.ProcessEnv = {}): Promise<number[]> {
  const folder = homePath(`run-${++runs}`);
  const replies = ['--answer', 'short-answer', '--delay', sweepDelaysMs(CALLS * TURNS).join()];
  const engine = startTurnscope(['respond', '--listen', 'ws://127.0.0.1:0', ...replies, '--json']);
  const { address } = JSON.parse(await engine.firstLine);
  const sizes = ['--calls', CALLS, '--concurrency', CALLS, '--turns', TURNS];
  await turnscope(['measure', address, '--protocol', protocol, ...sizes, ...QUICK, '--out', folder], env);
  const truths = (await engine.stop()).lines.slice(1).map((line) => JSON.parse(line));
  return (await residualsOf(folder, truths)).points.map((point) => point.residual_ms);
}

const portableMs = p95Of(await errorsMs('realtime', { TURNSCOPE_MEDIA_LOOP: 'portable' }));
for (const [names, protocol] of [
  ['GA', 'realtime'],
  ['beta', 'realtime-beta'],
]) {
  const errors = await errorsMs(protocol);
  report({
    measure: `WebSocket error against the mock engine, ${names} names, ${CALLS} calls at once`,
    goal: 'p95 ≤ 0.25 ms',
    figure: `p95 ${ms(p95Of(errors))}, over ${errors.length} of ${CALLS * TURNS} turns`,
    baseline: `without the kernel's stamps: p95 ${ms(portableMs)}`,
    met: p95Of(errors) <= 0.25,
  });
}

const { lines } = await withConnector(FAULTS, (url, engineUrl) =>
  turnscope(['measure', url, '--protocol', 'twilio', '--mock-engine', engineUrl, '--turns', 5, ...QUICK]),
);
const waterfalls = (JSON.parse(lines[0]) as Report).breakdowns?.[0].waterfalls ?? [];
const worstMs = (stage: string, addedMs: number): number =>
  p95Of(waterfalls.flatMap(({ stages }) => stages.filter(({ name }) => name === stage).map(({ ms }) => ms - addedMs)));
const [uplinkMs, downlinkMs] = [worstMs('uplink', FAULTS.uplinkMs), worstMs('downlink', FAULTS.downlinkMs)];
report({
  measure: 'Uplink and downlink through a Twilio connector made with the openai package',
  goal: 'each within 1 ms',
  figure: `off by at most ${ms(uplinkMs)} and ${ms(downlinkMs)}, over ${waterfalls.length} turns`,
  baseline: `the connector adds ${FAULTS.uplinkMs} and ${FAULTS.downlinkMs} ms, from socket to socket`,
  met: Math.max(uplinkMs, downlinkMs) <= 1,
});
