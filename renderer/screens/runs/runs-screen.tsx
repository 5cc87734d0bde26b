import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { figure, NO_FIGURE } from '../../../engine/report/words.ts';
import type { LibraryRun, Summary } from '../../../main/library/runs.ts';
import { ask, shell } from '../../app/bridge.ts';
import { attempt, openPaths, place } from '../../app/state.ts';
import { useStored, valueOr } from '../../app/use-stored.ts';
import { dateTime, runName } from '../../app/words.ts';
import { Badge } from '../../components/badge.tsx';
import { Button } from '../../components/button.tsx';
import { type Column, DataTable } from '../../components/data-table.tsx';
import { Busy, Empty, Failure } from '../../components/states.tsx';
import { RetentionDialog } from './retention.tsx';
import { RunDetails } from './run-details.tsx';

/** Reports under different conditions are never pooled, so a run with several has no one figure. */
function figureColumn(title: string, pick: (results: Summary['results']) => number | null): Column<LibraryRun> {
  const only = ({ summaries }: LibraryRun) => (summaries.length === 1 ? summaries[0].results : undefined);
  return {
    title,
    hint: 'Ingress MRL, in milliseconds',
    width: 90,
    numeric: true,
    cell: (run) =>
      run.summaries.length > 1 ? 'several' : figure(only(run) && pick(run.summaries[0].results), only(run)?.bound),
    sortBy: (run) => (only(run) && pick(run.summaries[0].results)) ?? undefined,
  };
}

function turnsOf({ summaries }: LibraryRun): string {
  const total = (name: 'n_reported' | 'n_attempted'): number =>
    summaries.reduce((sum, { results }) => sum + results[name], 0);
  const cases = summaries.flatMap((summary) => summary.cases ?? []);
  const passed = cases.filter(({ verdict, expected = 'pass' }) => verdict === expected);
  if (cases.length > 0) return `${passed.length} of ${cases.length} passed`;
  return summaries.length > 0 ? `${total('n_reported')} of ${total('n_attempted')}` : NO_FIGURE;
}

const COLUMNS: readonly Column<LibraryRun>[] = [
  {
    title: 'Started',
    width: 170,
    cell: ({ head }) => (head ? dateTime(head.started_unix_ms) : NO_FIGURE),
    sortBy: ({ head }) => head?.started_unix_ms,
  },
  {
    title: 'Agent',
    sortBy: runName,
    cell: (run) => (
      <span class="row">
        <span class="clip">{runName(run)}</span>
        {run.damage && <Badge tone="bad">damaged</Badge>}
        {[...(run.head && run.head.kind !== 'measure' ? [run.head.kind] : []), ...run.labels].map((label) => (
          <Badge key={label}>{label}</Badge>
        ))}
      </span>
    ),
  },
  { title: 'Reported', hint: 'Turns reported, of those attempted', width: 130, numeric: true, cell: turnsOf },
  figureColumn('p50, ms', ({ ingress }) => ingress.p50_ms),
  figureColumn('p95, ms', ({ ingress }) => ingress.p95_ms),
];

function matching(runs: readonly LibraryRun[], search: string): LibraryRun[] {
  const words = search.toLowerCase().split(/\s+/);
  return runs.filter((run) => {
    const { head, labels, notes } = run;
    const text = [runName(run), head?.target, head?.kind, head && dateTime(head.started_unix_ms), notes, ...labels];
    return words.every((word) => text.join('\n').toLowerCase().includes(word));
  });
}

async function chooseAndOpen(folder: boolean): Promise<void> {
  openPaths(await shell('chooseFiles', { title: 'Open', folder, many: true }));
}

export function RunsScreen(): JSX.Element {
  const library = useStored(() => ask('listRuns', undefined));
  const [search, setSearch] = useState('');
  const [chosen, setChosen] = useState<string>();
  const [limiting, setLimiting] = useState(false);
  const all = valueOr(library, undefined);
  const runs = useMemo(() => matching(all ?? [], search), [all, search]);
  const current = runs.find(({ folder }) => folder === chosen) ?? runs.at(0);

  function body(): JSX.Element {
    if (library.state === 'busy') return <Busy title="Reading the library" />;
    if (library.state === 'failed') return <Failure title="The library cannot be read" detail={library.message} />;
    if (library.value.length === 0) {
      return (
        <Empty title="No runs yet" detail="Measure an agent, or drop a capture, a recording or a trace on this window.">
          <Button kind="primary" onClick={() => place.set('measure')}>
            Measure an agent
          </Button>
        </Empty>
      );
    }
    if (!current)
      return <Empty title="No run matches" detail="The search looks in names, targets, dates, labels and notes." />;
    return (
      <div class="columns">
        <DataTable
          label="Runs"
          columns={COLUMNS}
          rows={runs}
          current={current}
          onSelect={({ folder }) => setChosen(folder)}
          onOpen={({ folder }) => openPaths([folder])}
          doubleClickOpens
        />
        <RunDetails key={current.folder} run={current} others={library.value.filter((run) => run !== current)} />
      </div>
    );
  }

  return (
    <>
      <header class="toolbar">
        <h1>Runs</h1>
        <input
          class="search"
          type="search"
          aria-label="Search runs"
          placeholder="Search"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
        <span class="grow" />
        <Button kind="quiet" icon="wave" onClick={() => attempt(() => chooseAndOpen(false))}>
          Open file…
        </Button>
        <Button kind="quiet" icon="folder" onClick={() => attempt(() => chooseAndOpen(true))}>
          Open folder…
        </Button>
        <Button kind="quiet" icon="timer" onClick={() => setLimiting(true)}>
          Retention…
        </Button>
      </header>
      {body()}
      {limiting && <RetentionDialog onClose={() => setLimiting(false)} />}
    </>
  );
}
