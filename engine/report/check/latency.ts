// [latency.PROFILE]: limits on the clocks, and on the turns that have no honest figure.

import { percentile } from '../../statistics.ts';
import { profileOf } from '../compare.ts';
import type { AnyReport } from '../foreign.ts';
import { HOST_LIMITED_SHARE } from '../results.ts';
import type { Bound } from '../schema.ts';
import { boundOfConditions, lostByHost, unanswered, waitsOf, wholeErrorBarMs } from '../waits.ts';
import { CLOCKS, type Clock, counted, milliseconds, percent } from '../words.ts';
import { type LimitOutcome, noData } from './outcome.ts';
import type { LatencyLimits } from './policy.ts';

type Judgement = Pick<LimitOutcome, 'verdict' | 'reason'>;

export function spoiledByHost(report: AnyReport): boolean {
  return lostByHost(report) > HOST_LIMITED_SHARE * report.results.n_attempted;
}

/** `lowestMs` is the figure with every doubtful turn at its best, before the error bar. */
export function judgeFigure(
  figure: { ms: number; lowestMs: number; errorBarMs: number; bound: Bound },
  limitMs: number,
): Judgement {
  const { ms, lowestMs, errorBarMs, bound } = figure;
  if (lowestMs === Number.POSITIVE_INFINITY) return { verdict: 'fail', reason: 'Too many turns went unanswered.' };
  if (ms - errorBarMs <= limitMs) {
    if (bound === 'lower-bound')
      return { verdict: 'inconclusive', reason: 'A lower bound under the limit proves nothing.' };
    const reason =
      ms > limitMs ? `Over by less than the error bar of ${milliseconds(errorBarMs, 'estimate', 2)}.` : undefined;
    return { verdict: 'pass', reason };
  }
  if (bound === 'upper-bound') {
    return {
      verdict: 'inconclusive',
      reason: 'An upper bound over the limit proves nothing. Measure with a calibration.',
    };
  }
  if (lowestMs - errorBarMs > limitMs) return { verdict: 'fail' };
  return { verdict: 'inconclusive', reason: 'It depends on turns that this host lost, or that are upper bounds.' };
}

function clockLimits(report: AnyReport, table: string, limits: LatencyLimits, clock: Clock): LimitOutcome[] {
  const waits = waitsOf(report, clock);
  return ([50, 95] as const).flatMap((rank) => {
    const key = clock === 'ingress' ? (`p${rank}` as const) : (`${clock}_p${rank}` as const);
    const limitMs = limits[key];
    if (limitMs === undefined) return [];
    const limit = `${limitMs} ms`;
    if (!waits) return noData(table, key, limit, 'The report does not list this clock for each turn.');
    if (waits.length === 0)
      return { table, key, measured: '–', limit, verdict: 'inconclusive', reason: 'This host lost every turn.' };
    const lost = Array<number>(lostByHost(report)).fill(Number.NEGATIVE_INFINITY);
    const ms = percentile(
      waits.map((wait) => wait.ms),
      rank,
    );
    const lowestMs = percentile(
      [...lost, ...waits.map((wait) => (wait.inexact ? Number.NEGATIVE_INFINITY : wait.ms))],
      rank,
    );
    const figure = { ms, lowestMs, errorBarMs: wholeErrorBarMs(report, clock), bound: boundOfConditions(report) };
    return {
      table,
      key,
      measured: milliseconds(ms, report.results.bound ?? figure.bound),
      limit,
      ...judgeFigure(figure, limitMs),
    };
  });
}

function shareLimits(report: AnyReport, table: string, limits: LatencyLimits): LimitOutcome[] {
  const attempted = report.results.n_attempted;
  const share = (key: string, count: number, most: number, reason: string): LimitOutcome => {
    const over = count / attempted > most;
    const measured = `${count} of ${attempted}`;
    return {
      table,
      key,
      measured,
      limit: percent(most),
      verdict: over ? 'fail' : 'pass',
      reason: over ? reason : undefined,
    };
  };
  const silent = waitsOf(report, 'answer')?.filter(({ ms }) => !Number.isFinite(ms)).length ?? unanswered(report);
  const negative = waitsOf(report, 'ingress')?.filter(({ ms }) => ms < 0).length;
  return [
    share('unanswered', silent, limits.unanswered, 'The agent stayed silent, only apologised, or its calls failed.'),
    negative === undefined
      ? noData(table, 'negative', percent(limits.negative), 'The report does not list its turns.')
      : share('negative', negative, limits.negative, 'The agent talked over the caller.'),
  ];
}

export function latencyOutcomes(report: AnyReport, limits: LatencyLimits): LimitOutcome[] {
  const table = `latency.${profileOf(report)}`;
  if (report.results.n_attempted === 0) return [noData(table, 'turns', 'at least 1', 'The run has no turn.')];
  const outcomes = [
    ...CLOCKS.flatMap((clock) => clockLimits(report, table, limits, clock)),
    ...shareLimits(report, table, limits),
  ];
  if (!spoiledByHost(report)) return outcomes;
  const lost = lostByHost(report);
  const reason = `The measuring host lost ${counted(lost, 'turn')}. Make fewer calls at once, or use a quieter machine.`;
  const measured = `${lost} of ${report.results.n_attempted}`;
  return [
    ...outcomes,
    { table, key: 'lost by this host', measured, limit: percent(HOST_LIMITED_SHARE), verdict: 'inconclusive', reason },
  ];
}
