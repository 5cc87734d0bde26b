// Accuracy and cost of live calls, against the reference responder's own log. It takes about three minutes.
import { sweepDelaysMs } from '../calibration/delays.ts';
import type { Calibration } from '../calibration/record.ts';
import { residualsOf } from '../calibration/residuals.ts';
import { percentile } from '../engine/statistics.ts';
import { homePath } from '../native/home.ts';
import { type Finished, startTurnscope, turnscope } from './cli.ts';
import { report } from './row.ts';

const PRIORITIES = [
  ['with real-time priority', {}],
  ['without real-time priority', { TURNSCOPE_REALTIME: '0' }],
] as const;
const TURNS = 3;

interface Load {
  readonly p95Ms: number;
  readonly discardedShare: number;
  readonly caller: Finished;
  readonly responder: Finished;
}

const ms = (value: number): string => `${value.toFixed(3)} ms`;
let runs = 0;

/** Natural questions and full answers, on this many calls at once. */
async function load(calls: number, env: NodeJS.ProcessEnv): Promise<Load> {
  const folder = homePath(`run-${++runs}`);
  const running = startTurnscope(['respond', '--delay', sweepDelaysMs(101).join(), '--json'], env);
  const { address } = JSON.parse(await running.firstLine);
  const sizes = ['--calls', calls, '--concurrency', calls, '--turns', TURNS, '--greeting-wait', 500];
  const caller = await turnscope(
    ['measure', address, ...sizes, '--patience', 0, '--no-calibrate', '--out', folder],
    env,
  );
  const responder = await running.stop();
  const truths = responder.lines.slice(1).map((line) => JSON.parse(line));
  const { points, discarded } = await residualsOf(folder, truths);
  const errorsMs = points.map((point) => Math.abs(point.residual_ms));
  return { p95Ms: percentile(errorsMs, 95), discardedShare: discarded / (calls * TURNS), caller, responder };
}

function holds({ p95Ms, discardedShare }: Load): boolean {
  return p95Ms <= 0.125 && discardedShare <= 0.01;
}

for (const [priority, env] of PRIORITIES) {
  const { lines, wallS } = await turnscope(['calibrate', '--json'], env);
  const { ingress, playout, points, off_grid }: Calibration = JSON.parse(lines[0]);
  const biasMs = Math.max(Math.abs(ingress.bias_ms), Math.abs(playout.bias_ms));
  const p95Ms = Math.max(ingress.p95_abs_error_ms, playout.p95_abs_error_ms);
  report({
    measure: `Calibration, ${priority}`,
    goal: 'bias and p95 ≤ 0.05 ms, 40 points, 15 s',
    figure: `bias ${ms(biasMs)}, p95 ${ms(p95Ms)} (off the grid ${ms(off_grid?.ingress.p95_abs_error_ms ?? Number.NaN)}), ${points.length} points, ${wallS.toFixed(1)} s`,
    baseline: "the draft's harness: p95 0.25 ms; rtpbench: 60 s (both published)",
    met: biasMs <= 0.05 && p95Ms <= 0.05 && points.length >= 40 && wallS <= 15,
  });

  const hundred = await load(100, env);
  const peakMb = hundred.caller.peakMb + hundred.responder.peakMb;
  report({
    measure: `100 calls at once, responder included, ${priority}`,
    goal: 'p95 ≤ 0.125 ms, ≤ 1% discarded, < 500 MB',
    figure: `p95 ${ms(hundred.p95Ms)}, ${(100 * hundred.discardedShare).toFixed(1)}% discarded, ${peakMb.toFixed(0)} MB`,
    baseline: 'rtpbench: 12 calls (published)',
    met: holds(hundred) && peakMb < 500,
  });

  const { caller } = await load(1, env);
  report({
    measure: `One call, ${priority}`,
    goal: '< 25% of a core',
    figure: `${((100 * caller.cpuS) / caller.wallS).toFixed(0)}% of a core, ${caller.peakMb.toFixed(0)} MB`,
    baseline: 'a loop that only polls: 100%',
    met: caller.cpuS / caller.wallS < 0.25,
  });
}

let most = { calls: 0, p95Ms: Number.NaN };
for (const calls of [100, 200, 300, 400, 600, 800]) {
  // One stall of a virtual machine discards a turn of every call, at any load.
  let tried = await load(calls, {});
  if (tried.discardedShare > 0.01) tried = await load(calls, {});
  if (tried.discardedShare > 0.01) break;
  most = { calls, p95Ms: tried.p95Ms };
}
report({
  measure: 'Most calls at once within the pacing gate, responder included, in steps of 100 with two tries each',
  goal: '≥ 200',
  figure: `${most.calls}, at p95 ${ms(most.p95Ms)}`,
  baseline: 'rtpbench: 12 calls (published)',
  met: most.calls >= 200,
});
