import { isReported, type Measurement, type Report } from '../../../engine/report/schema.ts';
import { CLOCK_WORDS, type Clock, capitalised, figure } from '../../../engine/report/words.ts';
import { Badge } from '../../components/badge.tsx';
import type { Column } from '../../components/data-table.tsx';
import { remarksOn, sourceNames } from '../text.ts';
import { clockOf } from './series.ts';

function clockColumn(clock: Clock): Column<Measurement> {
  const ms = (turn: Measurement): number | undefined =>
    isReported(turn) ? (clockOf(turn, clock) ?? undefined) : undefined;
  return {
    title: `${capitalised(clock)}, ms`,
    hint: CLOCK_WORDS[clock].detail,
    width: clock === 'contiguous' ? 116 : 100,
    numeric: true,
    sortBy: ms,
    cell: (turn) => figure(ms(turn), isReported(turn) ? turn.bound : undefined),
  };
}

const spreadMs = (turn: Measurement): number | undefined => (isReported(turn) ? turn.onset_uncertainty_ms : undefined);

const FIGURES: readonly Column<Measurement>[] = [
  { title: 'Call', width: 54, numeric: true, cell: ({ call }) => call, sortBy: ({ call }) => call },
  { title: 'Turn', width: 56, numeric: true, cell: ({ turn }) => turn, sortBy: ({ turn }) => turn },
  clockColumn('ingress'),
  {
    title: '± ms',
    hint: 'The spread over the three onset definitions.',
    width: 64,
    numeric: true,
    sortBy: spreadMs,
    cell: (turn) => <span class="muted">{figure(spreadMs(turn))}</span>,
  },
  clockColumn('playout'),
  clockColumn('contiguous'),
  clockColumn('answer'),
];

const STIMULUS: Column<Measurement> = {
  title: 'Stimulus',
  width: 140,
  cell: (turn) => turn.stimulus_id,
  sortBy: (turn) => turn.stimulus_id,
};

const REMARKS: Column<Measurement> = {
  title: 'Remarks',
  sortBy: (turn) => remarksOn(turn)[0]?.label,
  cell: (turn) =>
    remarksOn(turn).map(({ label, detail }, index) => {
      const discard = turn.status === 'discarded' && index === 0;
      return (
        <Badge key={label} tone={discard ? 'bad' : 'muted'} title={detail}>
          {discard ? `discarded: ${label}` : label}
        </Badge>
      );
    }),
};

/** Turns that were found in someone else's audio have no stimulus, and their file tells them apart instead. */
export function turnColumns(report: Report): readonly Column<Measurement>[] {
  if (report.measurements.some((turn) => turn.stimulus_id)) return [...FIGURES, STIMULUS, REMARKS];
  const names = sourceNames(report);
  const fileOf = ({ call }: Measurement): string | undefined => names.get(call);
  return [
    ...FIGURES,
    ...(names.size > 0 ? [{ title: 'File', width: 260, cell: fileOf, sortBy: fileOf }] : []),
    REMARKS,
  ];
}
