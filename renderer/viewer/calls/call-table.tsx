import type { JSX } from 'preact';
import type { StreamFindings } from '../../../engine/capture/findings-schema.ts';
import type { ReportCall } from '../../../engine/report/schema.ts';
import { figure, NO_FIGURE } from '../../../engine/report/words.ts';
import type { Column } from '../../components/data-table.tsx';
import { PlainTable } from '../../components/plain-table.tsx';

const finding = (title: string, value: (findings: StreamFindings) => string | number): Column<ReportCall> => ({
  title,
  numeric: true,
  cell: ({ findings }) => (findings?.packets ? value(findings) : NO_FIGURE),
});

const STREAM_COLUMNS = [
  finding('Packets', ({ packets }) => packets),
  finding('Lost', ({ lost }) => lost),
  finding('Reordered', ({ reordered }) => reordered),
  finding('Jitter, ms', ({ jitter_ms }) => figure(jitter_ms.mean, 'estimate', 2)),
  finding('Least buffer, ms', ({ least_buffer_ms }) => figure(least_buffer_ms)),
  finding('Slips', ({ slips }) => slips.length),
  finding('Bursts', ({ bursts }) => bursts.length),
  finding('Cut off', ({ cut_offs }) => cut_offs.length),
];

/** Every call's stream and outcome at once, for paper. */
export function CallTable({ calls }: { calls: readonly ReportCall[] }): JSX.Element {
  const columns: Column<ReportCall>[] = [
    { title: 'Call', numeric: true, cell: ({ call }) => call },
    ...(calls.some(({ findings }) => findings?.packets) ? STREAM_COLUMNS : []),
    { title: 'Outcome', cell: ({ failure }) => failure ?? 'Ended normally' },
  ];
  return <PlainTable columns={columns} rows={calls} />;
}
