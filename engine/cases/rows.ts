import type { Cell } from '../report/csv.ts';
import type { Report } from '../report/schema.ts';

const COLUMNS = ['case', 'profile', 'call', 'verdict', 'reason', 'rfc', 'behaviour', 'expected', 'capture'] as const;

/** A heading, and a row for each verdict. */
export function caseRows(reports: readonly Report[]): Cell[][] {
  const rows = reports.flatMap(({ subject, cases = [] }) =>
    cases.map((one) => [
      subject.sut_identifier,
      ...COLUMNS.map((name) => one[name]),
      one.evidence.flatMap(({ packet }) => packet ?? []).join(' '),
      `${one.applies}`,
      `${one.unsteady}`,
    ]),
  );
  return [['subject', ...COLUMNS, 'packets', 'applies', 'unsteady'], ...rows];
}
