// One row for each turn attempted, after RFC 4180.
import { VARIANT_NAMES } from '../analysis/settings.ts';
import { trialRows } from '../barge-in/rows.ts';
import { caseRows } from '../cases/rows.ts';
import { InputError } from '../errors.ts';
import { isReported, kindOfRun, type Measurement, type Report, type ReportedMeasurement } from './schema.ts';

export type Cell = string | number | null | undefined;
type Column = readonly [name: string, cell: (turn: Measurement, report: Report) => Cell];

const timed = (name: string, cell: (turn: ReportedMeasurement) => Cell): Column => [
  name,
  (turn) => (isReported(turn) ? cell(turn) : undefined),
];

const COLUMNS: readonly Column[] = [
  ['subject', (_, { subject }) => subject.sut_identifier],
  ['reference_point', (_, { measurement }) => measurement.reference_point],
  ['codec', (_, { measurement }) => measurement.codec],
  ['profile', (_, { measurement }) => measurement.network_profile],
  ['call', ({ call }) => call],
  ['turn', ({ turn }) => turn],
  ['stimulus', ({ stimulus_id }) => stimulus_id],
  ['status', ({ status }) => status],
  ['discard_reason', (turn) => (isReported(turn) ? undefined : turn.discard_reason)],
  timed('bound', ({ bound }) => bound),
  timed('ingress_ms', ({ figure }) => figure.ingress_ms),
  timed('playout_ms', ({ figure }) => figure.playout_ms),
  timed('onset_uncertainty_ms', (turn) => turn.onset_uncertainty_ms),
  timed('contiguous_ms', (turn) => turn.contiguous_ms),
  timed('continuity_gap_ms', (turn) => turn.continuity_gap_ms),
  timed('answer_ms', (turn) => turn.answer_ms),
  timed('answer_source', (turn) => turn.answer_source),
  ...VARIANT_NAMES.map((name) => timed(`ingress_${name}_ms`, (turn) => turn.ingress_ms[name])),
  timed('t0_ns', ({ t0_ns }) => t0_ns),
  timed('t1_ns', ({ t1_ns }) => t1_ns),
  ['flags', ({ flags }) => flags.join(' ')],
];

/** A spreadsheet runs text that starts like a formula, also after a semicolon where that is its separator. */
function field(cell: Cell): string {
  if (typeof cell !== 'string') return `${cell ?? ''}`;
  const inert = cell.replace(/\p{Cc}/gu, ' ').replace(/(^|;)(?=[\s"]*[=+\-@])/g, "$1'");
  return /[",;]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

function csv(rows: readonly (readonly Cell[])[]): string {
  return rows.map((cells) => `${cells.map(field).join(',')}\r\n`).join('');
}

function turnsCsv(reports: readonly Report[]): string {
  const rows = reports.flatMap((report) =>
    report.measurements.map((turn) => COLUMNS.map(([, cell]) => cell(turn, report))),
  );
  return csv([COLUMNS.map(([name]) => name), ...rows]);
}

/** The rows are turns, or in runs of those kinds, cases or interjections. */
export function reportsCsv(reports: readonly Report[]): string {
  const [kind, other] = new Set(reports.map(kindOfRun));
  if (other)
    throw new InputError(`A CSV file holds one kind of row. Export the ${kind} run and the ${other} run apart.`);
  if (kind === 'cases') return csv(caseRows(reports));
  return kind === 'barge-in' ? csv(trialRows(reports)) : turnsCsv(reports);
}
