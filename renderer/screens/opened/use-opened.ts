import { useEffect, useState } from 'preact/hooks';
import type { AnalyzeEvent, AnalyzeOptions } from '../../../main/jobs/analyze-options.ts';
import { ask, type ResultOf } from '../../app/bridge.ts';
import { attempt } from '../../app/state.ts';
import { messageOf } from '../../components/use-async.ts';

export type OpenedRun = ResultOf<'openRun'>;
export type Opening =
  | { readonly state: 'busy'; readonly progress?: AnalyzeEvent }
  | { readonly state: 'done'; readonly run: OpenedRun }
  | { readonly state: 'failed'; readonly message: string };

/** Analyses what `options` names, and holds it open in the helper process until they change or the view closes. */
export function useOpened(options: AnalyzeOptions): Opening {
  const [latest, setLatest] = useState<{ options: AnalyzeOptions; opening: Opening }>();
  useEffect(() => {
    const closed = new AbortController();
    const { signal } = closed;
    const tell = (opening: Opening): void => void (signal.aborted || setLatest({ options, opening }));
    const opened = ask('openRun', options, {
      signal,
      progress: (events) => tell({ state: 'busy', progress: events.at(-1) }),
    });
    opened.then(
      (run) => tell({ state: 'done', run }),
      (error) => tell({ state: 'failed', message: messageOf(error) }),
    );
    return () => {
      closed.abort();
      opened.then(
        ({ handle }) => attempt(() => ask('closeRun', { handle })),
        () => undefined,
      );
    };
  }, [options]);
  return latest?.options === options ? latest.opening : { state: 'busy' };
}
