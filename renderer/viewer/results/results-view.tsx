import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Measurement, Report } from '../../../engine/report/schema.ts';
import { DataTable } from '../../components/data-table.tsx';
import { Empty } from '../../components/states.tsx';
import { Charts, clockSets } from './charts.tsx';
import { Summary } from './summary.tsx';
import { turnColumns } from './turn-columns.tsx';

interface ResultsViewProps {
  readonly report: Report;
  readonly current: Measurement | undefined;
  readonly onOpen: (turn: Measurement) => void;
}

export function ResultsView({ report, current, onOpen }: ResultsViewProps): JSX.Element {
  const sets = useMemo(() => clockSets(report), [report]);
  const turns = report.measurements;
  return (
    <div class="stack scroll grow">
      <Summary report={report} />
      <Charts sets={sets} onOpen={onOpen} />
      <div class="table-frame">
        {turns.length > 0 ? (
          <DataTable label="Turns" columns={turnColumns(turns)} rows={turns} current={current} onOpen={onOpen} />
        ) : (
          <Empty title="No turns" detail="The caller never spoke, so there was no wait to measure." />
        )}
      </div>
    </div>
  );
}
