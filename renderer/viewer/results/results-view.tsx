import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Measurement, Report } from '../../../engine/report/schema.ts';
import { counted, type Words } from '../../../engine/report/words.ts';
import { Button } from '../../components/button.tsx';
import { DataTable } from '../../components/data-table.tsx';
import { Empty, Notice } from '../../components/states.tsx';
import { remarksOn } from '../text.ts';
import { Charts, clockSets } from './charts.tsx';
import { Summary } from './summary.tsx';
import { turnColumns } from './turn-columns.tsx';
import type { OpenTurn } from './turn-link.tsx';

interface ResultsViewProps {
  readonly report: Report;
  readonly current: Measurement | undefined;
  readonly onOpen: OpenTurn;
}

/** The tally counts a discarded turn under its reason alone. */
function counts(turn: Measurement, remark: Words): boolean {
  const remarks = remarksOn(turn);
  return turn.status === 'discarded' ? remarks[0] === remark : remarks.includes(remark);
}

export function ResultsView({ report, current, onOpen }: ResultsViewProps): JSX.Element {
  const [remark, setRemark] = useState<Words>();
  const sets = useMemo(() => clockSets(report), [report]);
  const columns = useMemo(() => turnColumns(report), [report]);
  const turns = useMemo(() => report.measurements.filter((turn) => !remark || counts(turn, remark)), [report, remark]);
  return (
    <div class="stack scroll grow">
      <Summary report={report} onOpen={onOpen} narrowing={{ remark, onChange: setRemark }} />
      <Charts sets={sets} onOpen={onOpen} />
      {remark && (
        <Notice action={<Button onClick={() => setRemark(undefined)}>List all</Button>}>
          The table lists {counted(turns.length, 'turn')}: {remark.label}. <span class="muted">{remark.detail}</span>
        </Notice>
      )}
      <div class="table-frame">
        {report.measurements.length > 0 ? (
          <DataTable label="Turns" columns={columns} rows={turns} current={current} onOpen={onOpen} />
        ) : (
          <Empty title="No turns" detail="The caller never spoke, so there was no wait to measure." />
        )}
      </div>
    </div>
  );
}
