// [regression]: how far a median may grow from a baseline's.

import { type Change, changeInMedian, LEAST_TURNS, medianOf } from '../change.ts';
import { differences, differenceWords } from '../comparability.ts';
import { counterpart, mayOnlySeemSlower, profileOf, sameClock, withInstrumentError } from '../compare.ts';
import { intervalWords } from '../compare-summary.ts';
import type { AnyReport } from '../foreign.ts';
import { waitsOf } from '../waits.ts';
import { type Clock, signed } from '../words.ts';
import { stopWaits } from './barge-in.ts';
import { spoiledByHost } from './latency.ts';
import { type LimitOutcome, noData } from './outcome.ts';
import type { Policy } from './policy.ts';

type Tolerances = NonNullable<Policy['regression']>;

/** It fails only when the whole interval is over the tolerance, so that chance does not fail a build. */
function judgeChange(table: string, key: string, { ms, interval }: Change, toleranceMs: number): LimitOutcome {
  const limit = `+${toleranceMs} ms`;
  if (!interval)
    return noData(table, key, limit, `A regression needs at least ${LEAST_TURNS} turns a side. Make more calls.`);
  const verdict = interval[0] > toleranceMs ? 'fail' : 'pass';
  return {
    table,
    key,
    measured: `${signed(ms)} ms`,
    limit,
    verdict,
    reason: `95% interval: ${intervalWords(interval)} ms.`,
  };
}

function clockRegression(baseline: AnyReport, report: AnyReport, clock: Clock, toleranceMs: number): LimitOutcome {
  const [table, key, limit] = [
    `regression.${profileOf(report)}`,
    clock === 'ingress' ? 'latency' : clock,
    `+${toleranceMs} ms`,
  ];
  const [before, after] = [waitsOf(baseline, clock), waitsOf(report, clock)];
  if (!before || !after) return noData(table, key, limit, 'A report does not list this clock for each turn.');
  if (!sameClock(baseline, report, clock))
    return noData(table, key, limit, 'One answer clock is inferred, and the other is from a trace.');
  if (medianOf(before) === Number.POSITIVE_INFINITY)
    return noData(table, key, limit, 'The baseline left most turns unanswered.');
  const outcome = judgeChange(
    table,
    key,
    withInstrumentError(changeInMedian(before, after), baseline, report, clock),
    toleranceMs,
  );
  const open = (why: string): LimitOutcome => ({
    ...outcome,
    verdict: 'inconclusive',
    reason: `${outcome.reason} ${why}`,
  });
  const [offsetBefore, offsetMs] = [baseline, report].map(({ measurement }) => measurement.declaration?.offset_ms ?? 0);
  if (outcome.verdict === 'pass')
    return offsetMs > offsetBefore
      ? open('A larger declared offset is taken out of this run than of the baseline. Take a new baseline.')
      : outcome;
  if (spoiledByHost(baseline) || spoiledByHost(report)) return open('The measuring host spoiled a run.');
  return mayOnlySeemSlower(report, baseline) && Math.min(before.length, after.length) >= LEAST_TURNS
    ? open('Only this run is an upper bound.')
    : outcome;
}

function stopRegression(baseline: AnyReport, report: AnyReport, toleranceMs: number): LimitOutcome {
  const [table, key] = [`regression.${profileOf(report)}`, 'barge-in'];
  const [before, after] = [baseline, report].map((each) => stopWaits(each, 'interruption'));
  if (before.length === 0 || after.length === 0 || medianOf(before) === Number.POSITIVE_INFINITY)
    return noData(
      table,
      key,
      `+${toleranceMs} ms`,
      'It needs interruptions in both runs, and a baseline that stopped for most.',
    );
  return judgeChange(
    table,
    key,
    withInstrumentError(changeInMedian(before, after), baseline, report, 'ingress'),
    toleranceMs,
  );
}

export function regressionOutcomes(
  baselines: readonly AnyReport[],
  report: AnyReport,
  tolerances: Tolerances,
): LimitOutcome[] {
  const baseline = counterpart(report, baselines);
  // The answer is held to the same tolerance, or a quick holding line would hide a slower answer.
  const answer = tolerances.answer ?? (baseline?.results.answer ? tolerances.latency : undefined);
  const clocks = (
    [
      ['ingress', tolerances.latency],
      ['contiguous', tolerances.contiguous],
      ['answer', answer],
    ] as const
  ).flatMap(([clock, toleranceMs]) => (toleranceMs === undefined ? [] : { clock, toleranceMs }));
  const stopMs = tolerances['barge-in'];
  if (report.cases || (report.barge_in ? stopMs === undefined : clocks.length === 0)) return [];
  const refused = (reason: string): LimitOutcome[] => [
    noData(`regression.${profileOf(report)}`, 'baseline', 'comparable', reason),
  ];
  if (!baseline) return refused('The baseline has no turns with this profile.');
  const blocking = differences(baseline, report).filter(({ forbids }) => forbids === 'ranking');
  if (blocking.length > 0) return refused(`The baseline differs in ${differenceWords(blocking)}. Take a new one.`);
  if (report.barge_in && stopMs !== undefined) return [stopRegression(baseline, report, stopMs)];
  return clocks.map(({ clock, toleranceMs }) => clockRegression(baseline, report, clock, toleranceMs));
}
