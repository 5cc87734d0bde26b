import type { JSX } from 'preact';
import type { CaseVerdict } from '../../../engine/cases/schema.ts';
import { caseTitle } from '../../../engine/cases/summary.ts';
import { DISCARD_WORDS, FLAG_WORDS, figure, NO_FIGURE } from '../../../engine/report/words.ts';
import { Badge } from '../../components/badge.tsx';
import { type Column, DataTable } from '../../components/data-table.tsx';
import { Notice } from '../../components/states.tsx';
import { VerdictBadge } from '../../viewer/cases/verdict-badge.tsx';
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
  figureColumn('Ingress, ms', 'ingressMs'),
  figureColumn('Playout, ms', 'playoutMs'),
  {
    title: 'Remarks',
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

const VERDICT_COLUMNS: readonly Column<CaseVerdict>[] = [
  { title: 'Case', width: 210, cell: caseTitle },
  { title: 'Verdict', width: 120, cell: (one) => <VerdictBadge one={one} /> },
  { title: 'Reason', cell: ({ reason }) => <span title={reason}>{reason}</span> },
];

export function LiveView({ run, visible }: { run: LiveRun; visible: boolean }): JSX.Element {
  const { phase, turns, verdicts, progress, remarks } = run;
  return (
    <section class="work" aria-label="Run in progress">
      <div class="toolbar">
        <strong class="grow clip" role="status">
          {phase}
        </strong>
        {progress && <span class="muted number">{`${progress.done} of ${progress.total} ${progress.of}`}</span>}
        <progress aria-label="Done" max={progress?.total ?? 1} value={progress?.done ?? 0} />
      </div>
      <LiveScope run={run} moving={visible && run.isCalling} />
      {[...remarks].slice(-MOST_REMARKS).map(([text, tone]) => (
        <Notice key={text} tone={tone}>
          {text}
        </Notice>
      ))}
      {verdicts ? (
        <DataTable label="Cases so far" columns={VERDICT_COLUMNS} rows={verdicts} onOpen={() => undefined} />
      ) : (
        <DataTable label="Turns so far" columns={COLUMNS} rows={turns} onOpen={() => undefined} />
      )}
    </section>
  );
}
