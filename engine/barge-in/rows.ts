import type { Cell } from '../report/csv.ts';
import type { Report } from '../report/schema.ts';
import { isReportedTrial, isStop } from './schema.ts';
import { boundOfStops } from './summary.ts';

const OF_ANY = ['call', 'turn', 'kind', 'stimulus_id', 'status'] as const;
const OF_REPORTED = ['outcome', 'into_answer_ms', 'answer_length_ms', 'start_ns'] as const;
/** Left empty for the other outcomes, so that a column's average is one of stop times. */
const OF_STOPS = ['ingress_ms', 'playout_ms', 'uncertainty_ms', 'resumed_ns'] as const;

/** A heading, and a row for each interjection. */
export function trialRows(reports: readonly Report[]): Cell[][] {
  const rows = reports.flatMap((report) =>
    (report.barge_in?.trials ?? []).map((trial) => [
      report.subject.sut_identifier,
      report.measurement.network_profile,
      ...OF_ANY.map((name) => trial[name]),
      trial.status === 'discarded' ? trial.discard_reason : undefined,
      ...OF_REPORTED.map((name) => (isReportedTrial(trial) ? trial[name] : undefined)),
      ...OF_STOPS.map((name) => (isStop(trial) ? trial[name] : undefined)),
      isStop(trial) ? boundOfStops(report, [trial]) : undefined,
      isReportedTrial(trial) ? trial.flags.join(' ') : undefined,
    ]),
  );
  return [['subject', 'profile', ...OF_ANY, 'discard_reason', ...OF_REPORTED, ...OF_STOPS, 'bound', 'flags'], ...rows];
}
