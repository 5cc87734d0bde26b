import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Choices } from '../../../engine/capture/choices.ts';
import { receiveInPieces } from '../../../engine/capture/track-pieces.ts';
import type { AnalyzeOptions } from '../../../main/jobs/analyze-options.ts';
import { ask, shell } from '../../app/bridge.ts';
import { attempt, close, type Document, keyOf, openPaths, storeChanged, titles, toast } from '../../app/state.ts';
import { dayAndTime, fileName } from '../../app/words.ts';
import { Button } from '../../components/button.tsx';
import { Failure } from '../../components/states.tsx';
import { RunView } from '../../viewer/run-view.tsx';
import type { RunSource } from '../../viewer/source.ts';
import { CallerBar } from './caller-bar.tsx';
import { ReadingDialog } from './reading-dialog.tsx';
import { CallerButtons, Refusals, reasonOf } from './refusals.tsx';
import { RunActions } from './run-actions.tsx';
import { type OpenedRun, useOpened } from './use-opened.ts';

const MOST_REASONS = 3;

function titleOf({ reports }: OpenedRun, paths: readonly string[]): string {
  const names = new Set(reports.map(({ subject }) => subject.sut_identifier));
  const isRun = reports.every(({ sources }) => sources[0].kind === 'run');
  return (isRun && names.size > 0 ? [...names] : paths.map(fileName)).join(', ');
}

interface OpenedViewProps {
  readonly run: OpenedRun;
  readonly document: Document;
  readonly actions: ComponentChildren;
}

function OpenedView({ run, document, actions }: OpenedViewProps): JSX.Element {
  const source = useMemo((): RunSource => {
    const { handle, refusals: _, ...findings } = run;
    return {
      ...findings,
      title: titleOf(run, document.paths),
      loadCall: (call, report) =>
        receiveInPieces((take) =>
          ask('loadCall', { handle, report, call }, { progress: (pieces) => pieces.forEach(take) }),
        ),
      rejudge: (settings) => ask('rejudge', { handle, settings }),
    };
  }, [run]);
  useEffect(() => {
    const startedMs = run.reports[0]?.sources[0].started_unix_ms;
    const detail = startedMs === undefined ? undefined : dayAndTime(startedMs);
    titles.set({ ...titles.get(), [keyOf(document)]: { title: source.title, detail } });
  }, [source]);
  return <RunView source={source} actions={actions} />;
}

/** Runs, captures, recordings and traces, as `analyze` finds them. */
export function AnalysisScreen({ document }: { document: Document }): JSX.Element {
  const [options, setOptions] = useState<AnalyzeOptions>({ paths: [...document.paths] });
  const [reading, setReading] = useState(false);
  const opening = useOpened(options);
  const run = opening.state === 'done' ? opening.run : undefined;
  const isLive = run?.reports.some(({ sources }) => sources[0].kind === 'run') ?? false;
  const choose = (choices: Choices): void => setOptions({ ...options, choices: { ...options.choices, ...choices } });
  const onCaller = (caller: string): void => choose({ caller, swap: undefined });

  async function keep(): Promise<void> {
    const { folder, refusals } = await ask('importToLibrary', options);
    if (!folder) throw new Error(refusals[0]?.reason);
    storeChanged();
    close(document);
    openPaths([folder]);
    toast.set({ tone: 'good', text: 'The calls are in the library, and need their files no more.' });
  }

  async function join(): Promise<void> {
    const joins = await shell('chooseFiles', { title: "Join the agent's trace of these calls", many: true });
    if (joins.length > 0) setOptions({ ...options, joins });
  }

  function body(): JSX.Element {
    const name = document.paths.map(fileName).join(', ');
    if (opening.state === 'busy') {
      const { path = name, done, total } = opening.progress ?? {};
      return (
        <div class="state" role="status">
          {done ? (
            <progress aria-label="Analysed" max={total} value={done} />
          ) : (
            <progress key="open" aria-label="Analysing" />
          )}
          <p>{`Analysing ${fileName(path)}`}</p>
        </div>
      );
    }
    const refusals = run?.refusals ?? [];
    if (!run || (run.reports.length === 0 && !run.traces?.length && refusals.length > 0)) {
      const reasons = opening.state === 'failed' ? [opening.message] : refusals.map(reasonOf);
      const asksForCaller = refusals.some(({ callers }) => callers);
      return (
        <Failure
          title={asksForCaller ? 'Who is the caller?' : `${name} cannot be analysed`}
          detail={reasons.slice(0, MOST_REASONS).join(' ')}
        >
          <CallerButtons refusals={refusals} onCaller={onCaller} />
          <div class="row">
            <Button onClick={() => setReading(true)}>How to read it…</Button>
            {options.joins ? (
              <Button onClick={() => setOptions({ ...options, joins: undefined })}>Go on without the trace</Button>
            ) : (
              <Button onClick={() => close(document)}>Close</Button>
            )}
          </div>
        </Failure>
      );
    }
    const hasReports = run.reports.length > 0;
    const more = [
      ...(hasReports ? [{ title: 'Join a trace…', act: () => attempt(join) }] : []),
      { title: 'How to read it…', act: () => setReading(true) },
    ];
    const actions = <RunActions source={options} document={document} hasReports={hasReports} more={more} />;
    return (
      <>
        <OpenedView key={run.handle} run={run} document={document} actions={actions} />
        {!isLive && hasReports && (
          <CallerBar
            reports={run.reports}
            onSwap={() => choose({ swap: !options.choices?.swap })}
            onKeep={run.isStored ? undefined : keep}
          />
        )}
        <Refusals refusals={refusals} onCaller={onCaller} />
      </>
    );
  }

  return (
    <div class="work">
      {body()}
      {reading && (
        <ReadingDialog options={options} isLive={isLive} onChange={setOptions} onClose={() => setReading(false)} />
      )}
    </div>
  );
}
