import type { JSX } from 'preact';
import type { Report } from '../../../engine/report/schema.ts';
import { conditionWords, headline } from '../../../engine/report/summary.ts';
import { Facts, Panel } from '../../components/panel.tsx';
import { PlainTable } from '../../components/plain-table.tsx';
import { CallTable } from '../calls/call-table.tsx';
import { Charts, clockSets } from '../results/charts.tsx';
import { Method } from '../results/method.tsx';
import { SideBySide } from '../results/side-by-side.tsx';
import { Summary } from '../results/summary.tsx';
import { turnColumns } from '../results/turn-columns.tsx';
import type { RunSource } from '../source.ts';
import { BreakdownOnPaper, TraceOnPaper } from '../traces/on-paper.tsx';

/** About ten pages of a table. */
const MOST_ROWS = 500;

function Chapter({ report, named }: { report: Report; named: boolean }): JSX.Element {
  const { measurements: turns, calls } = report;
  const cut = (rows: readonly unknown[]): JSX.Element | false =>
    rows.length > MOST_ROWS && (
      <p class="muted">
        These are the first {MOST_ROWS}. The JSON report lists all {rows.length}.
      </p>
    );
  return (
    <article class="stack">
      <header>
        {named && <h1>{report.subject.sut_identifier}</h1>}
        <p class="strong">{headline(report)}</p>
        <p class="muted">{conditionWords(report)}</p>
      </header>
      <Summary report={report} paper />
      <Charts sets={clockSets(report)} paper />
      {report.breakdowns?.map((breakdown, index) => (
        <BreakdownOnPaper key={index} breakdown={breakdown} bound={report.results.bound} />
      ))}
      <Method report={report} />
      <Panel title="Calls" class="long">
        <CallTable calls={calls.slice(0, MOST_ROWS)} />
        {cut(calls)}
      </Panel>
      {turns.length > 0 && (
        <Panel title="Turns" class="long">
          <PlainTable columns={turnColumns(turns)} rows={turns.slice(0, MOST_ROWS)} />
          {cut(turns)}
        </Panel>
      )}
    </article>
  );
}

/** The lab report: what the HTML report prints, and so what the PDF holds. */
export function Paper({
  source: { title, reports, traces = [], provenance = [] },
}: {
  source: RunSource;
}): JSX.Element {
  return (
    <main class="paper stack">
      <header class="stack masthead">
        <p class="muted">Turnscope lab report: mouth-to-ear response latency</p>
        <h1>{title}</h1>
        {provenance.length > 0 && <Facts facts={provenance} />}
      </header>
      {reports.length > 1 && <SideBySide reports={reports} paper />}
      {reports.map((report, index) => (
        <Chapter key={index} report={report} named={reports.length > 1 || report.subject.sut_identifier !== title} />
      ))}
      {traces.map((trace, index) => (
        <TraceOnPaper key={index} trace={trace} />
      ))}
    </main>
  );
}
