import type { JSX } from 'preact';
import { areTimedTurns, type Report } from '../../../engine/report/schema.ts';
import { conditionWords, headline } from '../../../engine/report/summary.ts';
import { Facts, Panel } from '../../components/panel.tsx';
import { PlainTable } from '../../components/plain-table.tsx';
import { BargeInView } from '../barge-in/barge-in-view.tsx';
import { CallTable } from '../calls/call-table.tsx';
import { CasesView } from '../cases/cases-view.tsx';
import { Charts, clockSets } from '../results/charts.tsx';
import { Evidence, Method } from '../results/method.tsx';
import { SideBySide } from '../results/side-by-side.tsx';
import { Summary } from '../results/summary.tsx';
import { turnColumns } from '../results/turn-columns.tsx';
import type { RunSource } from '../source.ts';
import { groupName } from '../text.ts';
import { BreakdownOnPaper, TraceOnPaper } from '../traces/on-paper.tsx';

/** About ten pages of a table. */
const MOST_ROWS = 500;

function Chapter({ report, name }: { report: Report; name: string | undefined }): JSX.Element {
  const { measurements: turns, calls, cases, barge_in: bargeIn } = report;
  if (cases || bargeIn) {
    return (
      <article class="stack">
        {name && <h1>{name}</h1>}
        {cases && <CasesView verdicts={cases} />}
        {bargeIn && <BargeInView report={report} bargeIn={bargeIn} />}
        {bargeIn && <Method report={report} />}
        <Evidence report={report} />
      </article>
    );
  }
  const cut = (rows: readonly unknown[]): JSX.Element | false =>
    rows.length > MOST_ROWS && (
      <p class="muted">
        These are the first {MOST_ROWS}. The JSON report lists all {rows.length}.
      </p>
    );
  return (
    <article class="stack">
      <header>
        {name && <h1>{name}</h1>}
        <p class="strong">{headline(report)}</p>
        <p class="muted">{conditionWords(report)}</p>
      </header>
      <Summary report={report} />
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
          <PlainTable columns={turnColumns(report)} rows={turns.slice(0, MOST_ROWS)} />
          {cut(turns)}
        </Panel>
      )}
      <Evidence report={report} />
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
        <p class="muted">Turnscope lab report{areTimedTurns(reports) && ': mouth-to-ear response latency'}</p>
        <h1>{title}</h1>
        {provenance.length > 0 && <Facts facts={provenance} />}
      </header>
      {reports.length > 1 && areTimedTurns(reports) && <SideBySide reports={reports} paper />}
      {reports.map((report, index) => (
        <Chapter
          key={index}
          report={report}
          name={reports.length > 1 ? `Report ${index + 1}: ${groupName(report, reports)}` : undefined}
        />
      ))}
      {traces.map((trace, index) => (
        <TraceOnPaper key={index} trace={trace} />
      ))}
    </main>
  );
}
