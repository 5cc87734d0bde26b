// From turns to distributions, with the whole denominator.
import type { DiscardReason, TurnFlag } from '../analysis/turn.ts';
import { distribution, tally } from '../statistics.ts';
import { boundOf, boundReasons, type Conditions } from './bound.ts';
import {
  type Bound,
  isReported,
  type Measurement,
  type Report,
  type ReportedMeasurement,
  type Results,
} from './schema.ts';

/** Discards that are the measuring host's doing, and say nothing of the agent. */
export const HOST_DISCARDS: readonly DiscardReason[] = ['tx_pacing_deviation', 'audio_glitch'];
export const HOST_LIMITED_SHARE = 0.05;
/** With one of these, a turn's true figure may be lower whatever the calibration. */
const INEXACT_FLAGS: readonly TurnFlag[] = ['onset_frame_lost', 'late_rx_stamp'];

/** `usual` is the bound that the conditions give. A turn whose start was masked has no flag, only a weaker bound. */
export function isInexact(
  { flags = [], bound }: { readonly flags?: readonly string[]; readonly bound?: Bound },
  usual: Bound,
): boolean {
  return INEXACT_FLAGS.some((flag) => flags.includes(flag)) || (bound === 'upper-bound' && usual !== bound);
}

function inexactAmong(conditions: Conditions, measurements: readonly Measurement[]): number {
  const usual = boundOf(conditions, false);
  return measurements.filter((turn) => isReported(turn) && isInexact(turn, usual)).length;
}

function resultsOf(conditions: Conditions, measurements: readonly Measurement[]): Results {
  const reported = measurements.filter(isReported);
  const over = (value: (turn: ReportedMeasurement) => number | null) =>
    distribution(reported.flatMap((turn) => value(turn) ?? []));
  const uncertainty = over((turn) => turn.onset_uncertainty_ms);
  const gaps = over((turn) => turn.continuity_gap_ms);
  const flags = tally(reported.flatMap((turn) => turn.flags));
  const [source = 'inferred', otherSource] = new Set(reported.map((turn) => turn.answer_source));
  return {
    n_attempted: measurements.length,
    n_reported: reported.length,
    n_discarded: measurements.length - reported.length,
    discard_reasons: tally(measurements.flatMap((turn) => (isReported(turn) ? [] : turn.discard_reason))),
    ingress: over((turn) => turn.figure.ingress_ms),
    playout: over((turn) => turn.figure.playout_ms),
    onset_definition_uncertainty_ms: { p50: uncertainty.p50_ms, max: uncertainty.max_ms },
    continuity: {
      gap_p50_ms: gaps.p50_ms,
      gap_max_ms: gaps.max_ms,
      n_discontiguous: flags.discontiguous_response ?? 0,
      contiguous: over((turn) => turn.contiguous_ms),
    },
    answer: over((turn) => turn.answer_ms),
    answer_source: otherSource ? 'mixed' : source,
    n_without_answer: reported.filter((turn) => turn.answer_ms === null).length,
    n_negative: reported.filter((turn) => turn.figure.ingress_ms < 0).length,
    // The draft asks for its own two conditions even when no turn has them.
    advisory_flags: { high_loss: 0, high_late_discard: 0, ...flags },
    turn_indices: [...new Set(measurements.map(({ turn }) => turn))].sort((a, b) => a - b),
    bound: boundOf(conditions, inexactAmong(conditions, reported) > 0),
  };
}

type Derived = Pick<Report, 'results' | 'results_by_turn' | 'results_by_stimulus' | 'bound_reasons' | 'host_limited'>;

/** Every member of a report that follows from its turns. */
export function summarise(conditions: Conditions, measurements: readonly Measurement[]): Derived {
  const where = (wanted: (turn: Measurement) => boolean): Results => resultsOf(conditions, measurements.filter(wanted));
  const results = resultsOf(conditions, measurements);
  const lostByHost = HOST_DISCARDS.reduce((sum, reason) => sum + (results.discard_reasons[reason] ?? 0), 0);
  return {
    results,
    results_by_turn: { first: where(({ turn }) => turn === 1), later: where(({ turn }) => turn > 1) },
    results_by_stimulus: [...Map.groupBy(measurements, (turn) => turn.stimulus_id)].flatMap(([stimulus_id, turns]) =>
      stimulus_id === undefined ? [] : { stimulus_id, results: resultsOf(conditions, turns) },
    ),
    bound_reasons: boundReasons(conditions, inexactAmong(conditions, measurements)),
    host_limited: lostByHost > HOST_LIMITED_SHARE * measurements.length,
  };
}

/** The report with other turns in it, such as some of its own, or ones whose answers a trace has set. */
export function withMeasurements(report: Report, measurements: readonly Measurement[]): Report {
  return { ...report, ...summarise(report, measurements), measurements: [...measurements] };
}
