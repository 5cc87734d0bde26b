import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Report } from '../../../engine/report/schema.ts';
import { figure } from '../../../engine/report/words.ts';
import type { Column } from '../../components/data-table.tsx';
import { seriesColour } from '../../components/palette.ts';
import { Panel } from '../../components/panel.tsx';
import { PlainTable } from '../../components/plain-table.tsx';
import { groupName } from '../text.ts';
import { Charts, type TimedSet } from './charts.tsx';
import { timed } from './series.ts';
import { Standing } from './summary.tsx';

const figureColumn = (
  title: string,
  clock: 'ingress' | 'playout' | 'answer',
  name: 'p50_ms' | 'p95_ms',
): Column<Report> => ({
  title,
  numeric: true,
  cell: ({ results }) => figure(results[clock][name], results.bound),
});

const COLUMNS: Column<Report>[] = [
  { title: 'Reported', numeric: true, cell: ({ results }) => `${results.n_reported} of ${results.n_attempted}` },
  figureColumn('Ingress p50', 'ingress', 'p50_ms'),
  figureColumn('p95', 'ingress', 'p95_ms'),
  figureColumn('Playout p50', 'playout', 'p50_ms'),
  figureColumn('p95', 'playout', 'p95_ms'),
  figureColumn('Answer p50', 'answer', 'p50_ms'),
  { title: 'Standing', cell: (report) => <Standing report={report} bound={report.results.bound} /> },
];

/** The reports of one run, each under its own conditions. */
export function SideBySide({ reports, paper }: { reports: readonly Report[]; paper?: boolean }): JSX.Element {
  const sets = useMemo(
    () =>
      reports.map(
        (report, index): TimedSet => ({
          name: groupName(report, reports),
          colour: seriesColour(index),
          bound: report.results.bound,
          turns: timed(report, 'playout'),
        }),
      ),
    [reports],
  );
  return (
    <>
      <Panel title="Side by side, ms" class="side-by-side">
        <PlainTable
          columns={[{ title: 'Conditions', cell: (report) => groupName(report, reports) }, ...COLUMNS]}
          rows={reports}
        />
        <p class="small muted">
          Each row has its own conditions, so the rows are never pooled. The charts show playout.
        </p>
      </Panel>
      <Charts sets={sets} overlaid paper={paper} />
    </>
  );
}
