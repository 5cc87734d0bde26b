// A report's turns as a comparison or a limit must count them: one that got no answer is infinitely slow.
import { errorBarMs } from './bound.ts';
import type { AnyReport } from './foreign.ts';
import { HOST_DISCARDS, isInexact } from './results.ts';
import type { Bound } from './schema.ts';
import type { Clock } from './words.ts';

export interface Wait {
  readonly ms: number;
  /** Turns of one call are not independent of each other. */
  readonly call: number | string | undefined;
  readonly stimulus: string | undefined;
  /** The true wait may be shorter, by an unknown amount. */
  readonly inexact: boolean;
}

type Turn = NonNullable<AnyReport['measurements']>[number];

const byHost = (reason: string | undefined): boolean => HOST_DISCARDS.some((each) => each === reason);

/** Turns that the measuring host lost say nothing of the agent. */
export function lostByHost({ results }: AnyReport): number {
  return HOST_DISCARDS.reduce((sum, reason) => sum + (results.discard_reasons[reason] ?? 0), 0);
}

export function unanswered(report: AnyReport): number {
  return report.results.n_discarded - lostByHost(report);
}

/** What the conditions allow the figures to claim, whatever happened to single turns. */
export function boundOfConditions(report: AnyReport): Bound {
  const exact = report.measurements?.find((turn) => turn.bound && turn.bound !== 'upper-bound');
  const characterised = report.instrument.calibration && report.measurement.reference_point === 'rtp-endpoint';
  const stated = exact?.bound ?? report.results.bound ?? (characterised ? 'estimate' : 'upper-bound');
  // The draft: every figure of an instrument that was not calibrated is an upper bound.
  return stated === 'estimate' && !report.instrument.calibration ? 'upper-bound' : stated;
}

/** How far the instrument, the reference point and the choice of onset rule may put a figure off. */
export function wholeErrorBarMs(report: AnyReport, clock: Clock): number {
  const onsetMs = report.results.onset_definition_uncertainty_ms?.p50 ?? 0;
  return errorBarMs(report, clock === 'playout' ? 'playout' : 'ingress') + onsetMs;
}

function figureOf(turn: Turn, clock: Clock, variant: string): number | undefined {
  if (clock === 'contiguous') return turn.contiguous_ms ?? undefined;
  if (clock === 'answer') return turn.answer_ms === null ? Number.POSITIVE_INFINITY : turn.answer_ms;
  const value = turn[`${clock}_ms`];
  return (typeof value === 'number' ? value : value?.[variant]) ?? undefined;
}

/** Undefined where the report does not list this clock for every reported turn. */
export function waitsOf(report: AnyReport, clock: Clock): Wait[] | undefined {
  const { measurements = [], measurement, results } = report;
  const usual = boundOfConditions(report);
  const wait = (turn: Turn, ms: number): Wait => {
    return { ms, call: turn.call, stimulus: turn.stimulus_id, inexact: Number.isFinite(ms) && isInexact(turn, usual) };
  };
  // In the order of the turns, so that pairing two runs of different sizes cannot leave out just the unanswered ones.
  const listed = measurements.flatMap((turn) => {
    if (turn.discard_reason) return byHost(turn.discard_reason) ? [] : wait(turn, Number.POSITIVE_INFINITY);
    const ms = turn.status === 'discarded' ? undefined : figureOf(turn, clock, measurement.headline_variant);
    return ms === undefined ? [] : wait(turn, ms);
  });
  // Another tool may count its discards without listing them.
  const listedUnanswered = measurements.filter(({ discard_reason: reason }) => reason && !byHost(reason)).length;
  const unlisted = unanswered(report) - listedUnanswered;
  if (listed.length - listedUnanswered !== results.n_reported || unlisted < 0) return undefined;
  return [...listed, ...Array.from({ length: unlisted }, () => wait({}, Number.POSITIVE_INFINITY))];
}
