import type { ComponentChildren, JSX } from 'preact';
import { DISCARD_WORDS, FLAG_WORDS, figure, NO_FIGURE } from '../../../engine/report/words.ts';
import { Badge } from '../../components/badge.tsx';
import { type Column, DataTable } from '../../components/data-table.tsx';
import { Notice } from '../../components/states.tsx';
import type { LiveRun, LiveTurn } from './live-run.ts';
import { LiveScope } from './live-scope.tsx';

const MOST_REMARKS = 3;

const figureColumn = (title: string, clock: 'ingressMs' | 'playoutMs'): Column<LiveTurn> => ({
  title,
  width: 100,
  numeric: true,
  cell: ({ outcome, upperBound }) =>
    outcome.status === 'reported' ? figure(outcome.figure[clock], upperBound ? 'upper-bound' : 'estimate') : NO_FIGURE,
});

const COLUMNS: readonly Column<LiveTurn>[] = [
  { title: 'Call', width: 50, numeric: true, cell: ({ outcome }) => outcome.call },
  { title: 'Turn', width: 50, numeric: true, cell: ({ outcome }) => outcome.turn },
  { title: 'Stimulus', width: 150, cell: ({ outcome }) => outcome.stimulusId },
  figureColumn('Ingress ms', 'ingressMs'),
  figureColumn('Playout ms', 'playoutMs'),
  {
    title: 'Notes',
    cell: ({ outcome }) => (
      <span class="row">
        {outcome.status === 'discarded' && <Badge tone="bad">{DISCARD_WORDS[outcome.reason].label}</Badge>}
        {outcome.flags.map((flag) => (
          <Badge key={flag} title={FLAG_WORDS[flag].detail}>
            {FLAG_WORDS[flag].label}
          </Badge>
        ))}
      </span>
    ),
  },
];

interface LiveViewProps {
  readonly run: LiveRun;
  readonly visible: boolean;
  /** Shown in place of the turns. */
  readonly children?: ComponentChildren;
}

export function LiveView({ run, visible, children }: LiveViewProps): JSX.Element {
  const { phase, turns, plannedTurns, remarks } = run;
  return (
    <section class="work" aria-label="Run in progress">
      <div class="toolbar">
        <strong class="grow clip" role="status">
          {phase}
        </strong>
        {plannedTurns ? <span class="muted number">{`${turns.length} of ${plannedTurns} turns`}</span> : undefined}
        {plannedTurns ? (
          <progress aria-label="Turns done" max={plannedTurns} value={turns.length} />
        ) : (
          <progress key="open" aria-label={phase} />
        )}
      </div>
      <LiveScope run={run} visible={visible} />
      {[...remarks].slice(-MOST_REMARKS).map(([text, tone]) => (
        <Notice key={text} tone={tone}>
          {text}
        </Notice>
      ))}
      {children ?? <DataTable label="Turns so far" columns={COLUMNS} rows={turns} onOpen={() => undefined} />}
    </section>
  );
}
