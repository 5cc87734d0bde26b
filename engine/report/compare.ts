// Two reports side by side: first whether they describe the same event, and only then which is faster.

import { tidy } from '../statistics.ts';
import { errorBarMs } from './bound.ts';
import { type Change, changeInMedian, LEAST_TURNS, medianChange, medianOf, pairedDifferences } from './change.ts';
import { type Difference, differences } from './comparability.ts';
import type { AnyReport } from './foreign.ts';
import type { Bound } from './schema.ts';
import { boundOfConditions, unanswered, type Wait, waitsOf } from './waits.ts';
import { CLOCKS, type Clock } from './words.ts';

export interface Side {
  readonly name: string;
  readonly n_attempted: number;
  readonly n_reported: number;
  readonly n_discarded: number;
  /** The discards that count as infinitely slow: all but the measuring host's. */
  readonly n_unanswered: number;
  readonly bound: Bound;
}

/** A figure that unanswered turns make infinite is `Infinity` here, and null in JSON. */
export interface ClockChange {
  readonly clock: Clock;
  readonly a_p50_ms: number;
  readonly b_p50_ms: number;
  /** B less A. */
  readonly change_ms: number;
  readonly interval_ms: Change['interval'] | null;
  /** How many pairs of turns the change rests on, or 0 if it is the change in median. */
  readonly n_pairs: number;
  /** Of B against A. `untested` where there is no interval. */
  readonly verdict: 'faster' | 'slower' | 'no-clear-change' | 'untested';
  /** Each side's answered turns, for overlaid distributions. */
  readonly a_ms: readonly number[];
  readonly b_ms: readonly number[];
}

export interface Comparison {
  readonly schema: 'turnscope-comparison/1';
  readonly profile: string;
  /** Whether both describe the same event. If not, there are no changes. */
  readonly comparable: boolean;
  readonly differences: readonly Difference[];
  readonly a: Side;
  readonly b: Side;
  readonly changes: readonly ClockChange[];
}

/** A line that Turnscope did not impair is a clean one. */
export function profileOf({ measurement }: AnyReport): string {
  return measurement.network_profile ?? 'clean';
}

function sideOf(report: AnyReport): Side {
  const { n_attempted, n_reported, n_discarded, bound } = report.results;
  return {
    name: report.subject.sut_identifier,
    n_attempted,
    n_reported,
    n_discarded,
    n_unanswered: unanswered(report),
    bound: bound === 'upper-bound' ? bound : boundOfConditions(report),
  };
}

/** An answer that a trace marks and one inferred from pauses are different events. */
export function sameClock(a: AnyReport, b: AnyReport, clock: Clock): boolean {
  const inferred = ({ results }: AnyReport): boolean => (results.answer_source ?? 'inferred') === 'inferred';
  return clock !== 'answer' || inferred(a) === inferred(b);
}

/** Widened by what each instrument may be off. The error of one and the same declared offset cancels. */
export function withInstrumentError({ ms, interval }: Change, a: AnyReport, b: AnyReport, clock: Clock): Change {
  const [ofA, ofB] = [a, b].map(({ measurement }) => measurement.declaration);
  const shared = ofA && ofB && ofA.offset_ms === ofB.offset_ms ? ofA.uncertainty_ms + ofB.uncertainty_ms : 0;
  const stamped = clock === 'playout' ? 'playout' : 'ingress';
  const errorMs = errorBarMs(a, stamped) + errorBarMs(b, stamped) - shared;
  return { ms: tidy(ms), interval: interval && [tidy(interval[0] - errorMs), tidy(interval[1] + errorMs)] };
}

/** Stimuli pair by their sound, whatever each run calls them. */
function byDigest(report: AnyReport, waits: readonly Wait[]): Wait[] {
  const digests = new Map(report.subject.stimuli?.map(({ id, sha256 }) => [id, sha256]));
  return waits.map((wait) => ({ ...wait, stimulus: digests.get(wait.stimulus ?? '') }));
}

function statedMedian({ results }: AnyReport, clock: Clock): number | undefined {
  return (clock === 'contiguous' ? results.continuity?.contiguous : results[clock])?.p50_ms ?? undefined;
}

/** What is unknown in two bounds of one kind may cancel. In one alone, it could be the whole of the difference. */
export function mayOnlySeemSlower(report: AnyReport, than: AnyReport): boolean {
  const excess = (each: AnyReport): number =>
    ({ 'upper-bound': 1, 'lower-bound': -1, estimate: 0, declared: 0 })[boundOfConditions(each)];
  return excess(report) > excess(than);
}

function verdictOf(interval: Change['interval'], a: AnyReport, b: AnyReport): ClockChange['verdict'] {
  if (!interval) return 'untested';
  if (interval[0] > 0 && !mayOnlySeemSlower(b, a)) return 'slower';
  return interval[1] < 0 && !mayOnlySeemSlower(a, b) ? 'faster' : 'no-clear-change';
}

function clockChange(a: AnyReport, b: AnyReport, clock: Clock): ClockChange | undefined {
  const [ofA = [], ofB = []] = [waitsOf(a, clock), waitsOf(b, clock)];
  const listed = ofA.length > 0 && ofB.length > 0;
  const [a_p50_ms, b_p50_ms] = listed ? [ofA, ofB].map(medianOf) : [a, b].map((each) => statedMedian(each, clock));
  if (a_p50_ms === undefined || b_p50_ms === undefined || !sameClock(a, b, clock)) return undefined;
  const pairs = pairedDifferences(byDigest(a, ofA), byDigest(b, ofB));
  // Pairs leave turns out where the runs differ in size or in stimuli.
  const paired = pairs.length >= Math.max(LEAST_TURNS, Math.max(ofA.length, ofB.length) / 2);
  const unpaired = (): Change => (listed ? changeInMedian(ofA, ofB) : { ms: b_p50_ms - a_p50_ms, interval: undefined });
  const { ms, interval } = withInstrumentError(paired ? medianChange(pairs) : unpaired(), a, b, clock);
  const [a_ms, b_ms] = [ofA, ofB].map((waits) => waits.map((wait) => wait.ms).filter(Number.isFinite));
  const n_pairs = paired ? pairs.length : 0;
  return {
    clock,
    a_p50_ms,
    b_p50_ms,
    change_ms: ms,
    interval_ms: interval ?? null,
    n_pairs,
    verdict: verdictOf(interval, a, b),
    a_ms,
    b_ms,
  };
}

export function compareReports(a: AnyReport, b: AnyReport): Comparison {
  const found = differences(a, b);
  const comparable = !found.some(({ forbids }) => forbids === 'ranking');
  return {
    schema: 'turnscope-comparison/1',
    profile: [...new Set([a, b].map(profileOf))].join(' against '),
    comparable,
    differences: found,
    a: sideOf(a),
    b: sideOf(b),
    changes: comparable ? CLOCKS.flatMap((clock) => clockChange(a, b, clock) ?? []) : [],
  };
}

/** Of the candidates with a report's profile, the one most like it. */
export function counterpart(report: AnyReport, candidates: readonly AnyReport[]): AnyReport | undefined {
  const obstacles = (other: AnyReport): number =>
    differences(other, report).filter(({ forbids }) => forbids === 'ranking').length;
  return candidates
    .filter((other) => profileOf(other) === profileOf(report))
    .sort((x, y) => obstacles(x) - obstacles(y))[0];
}

/** Runs with several profiles are compared profile by profile. Two single reports are compared whatever theirs are. */
export function compareRuns(a: readonly AnyReport[], b: readonly AnyReport[]): Comparison[] {
  if (a.length === 1 && b.length === 1) return [compareReports(a[0], b[0])];
  return b.flatMap((report) => {
    const other = counterpart(report, a);
    return other ? compareReports(other, report) : [];
  });
}
