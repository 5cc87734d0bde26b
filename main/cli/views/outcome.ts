// What a report comes to on the command line, by the kind of its run.
import { isReportedTrial } from '../../../engine/barge-in/schema.ts';
import { casesPassed } from '../../../engine/cases/summary.ts';
import type { Report } from '../../../engine/report/schema.ts';

/** The objects that `--json` prints for it. */
export function jsonLinesOf(report: Report): readonly unknown[] {
  return report.cases ?? [report];
}

/** No case failed, and something was judged or timed. */
export function succeeded(reports: readonly Report[]): boolean {
  const timed = ({ barge_in, results }: Report): boolean =>
    barge_in?.trials.some(isReportedTrial) ?? results.n_reported > 0;
  return (
    reports.every(({ cases }) => !cases || casesPassed(cases)) &&
    reports.some((report) => report.cases || timed(report))
  );
}
