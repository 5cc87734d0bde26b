// The proof of the SIP cases, and stop times against programmed delays. It takes about three minutes.
import { isReportedTrial, isStop, type Trial } from '../engine/barge-in/schema.ts';
import type { CaseVerdict } from '../engine/cases/schema.ts';
import { percentile } from '../engine/statistics.ts';
import { startTurnscope, turnscope } from './cli.ts';
import { report } from './row.ts';

/** None is a multiple of a frame or a sample, and they lie far enough apart for a stop to name its own. */
const STOP_DELAYS_MS = [263.3, 371.07, 457.9, 569.21, 683.55, 797.03, 911.4, 1033.81, 1147.17];
const DELAYS_MS = [353.3, 457.7, 529.1, 613.9];

async function cutInto(responding: readonly string[], calls: number): Promise<Trial[]> {
  const responder = startTurnscope(['respond', '--delay', DELAYS_MS.join(), ...responding]);
  // Calls in step would all cut in at one instant, and so sample the host only once.
  const sizes = [
    '--calls',
    calls,
    '--concurrency',
    calls,
    '--rate',
    3,
    '--turns',
    4,
    '--greeting-wait',
    500,
    '--patience',
    0,
  ];
  const { lines } = await turnscope(['barge-in', await responder.firstLine, ...sizes, '--no-calibrate', '--json']);
  await responder.stop();
  return JSON.parse(lines[0]).barge_in.trials;
}

const proof = await turnscope(['cases', '--prove', '--json']);
const verdicts = proof.lines.map((line): CaseVerdict => JSON.parse(line));
const right = verdicts.filter(({ verdict, expected }) => verdict === expected).length;
report({
  measure: 'Proof of the SIP cases',
  goal: 'every verdict as expected, 120 s',
  figure: `${right} of ${verdicts.length}, ${proof.wallS.toFixed(1)} s`,
  baseline: 'rtpbench: 17 minutes (published)',
  met: proof.code === 0 && proof.wallS <= 120,
});

const [timed, ...stubborn] = await Promise.all([
  cutInto(['--stop-delay', STOP_DELAYS_MS.join()], 20),
  ...['answer', 'short-answer'].map((answer) => cutInto(['--stop-delay', 'never', '--answer', answer], 3)),
]);
const errorsMs = timed
  .filter(isStop)
  .map(({ ingress_ms }) => Math.min(...STOP_DELAYS_MS.map((delayMs) => Math.abs(ingress_ms - delayMs))));
const [p95Ms, judged] = [percentile(errorsMs, 95), timed.filter(isReportedTrial).length];
report({
  measure: 'Stop time against the programmed delay, 20 calls at once',
  goal: 'p95 error ≤ 0.25 ms',
  figure: `p95 ${p95Ms.toFixed(3)} ms; ${errorsMs.length} stops, ${judged} reported, ${timed.length} attempted`,
  baseline: "rtpbench's error bar: 85 ms wide (published)",
  met: p95Ms <= 0.25 && errorsMs.length === judged,
});

const [stops, reported] = [isStop, isReportedTrial].map((test) => stubborn.flat().filter(test).length);
report({
  measure: 'An agent that never stops, with answers of 2.6 s and 0.8 s',
  goal: '0% stopped',
  figure: `${stops} of ${reported}`,
  baseline: 'it is programmed never to stop',
  met: stops === 0 && reported > 0,
});
