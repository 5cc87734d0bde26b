import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Screen } from '../../../main/desktop/contract.ts';
import type { RunEvent } from '../../../main/jobs/call-events.ts';
import type { MeasureOptions } from '../../../main/jobs/measure-options.ts';
import type { Watch } from '../../app/bridge.ts';
import { type Document, place, show, toast } from '../../app/state.ts';
import { type Task, useTask } from '../../app/use-task.ts';
import { LiveRun } from './live-run.ts';
import { useAuthorise } from './use-authorise.tsx';

type CallJob<Options> = (
  options: Options,
  watch: Watch<RunEvent> & { secretsOf: string },
) => Promise<{ folder: string; fault?: string }>;

export interface RunTask {
  readonly task: Task<void>;
  readonly live: LiveRun;
  /** The question whether the user may call a host, while it is open. */
  readonly dialog: JSX.Element | undefined;
  start<Options extends MeasureOptions>(title: string, options: Options, job: CallJob<Options>): void;
}

/** A run of calls that is watched as it goes, and opened as a document of that kind when it ends. */
export function useRun(screen: Screen, kind: Document['kind'] = 'analysis'): RunTask {
  const task = useTask<void>(screen);
  const { confirm, dialog } = useAuthorise();
  const [{ live }, setLive] = useState(() => ({ live: new LiveRun() }));
  const start: RunTask['start'] = (title, options, job) =>
    task.start(title, async (signal) => {
      const live = new LiveRun();
      const progress = (events: readonly RunEvent[]): void => {
        for (const event of events) live.hear(event);
        if (events.some(({ type }) => type !== 'sound')) setLive({ live });
      };
      setLive({ live });
      const authorised = await confirm(options);
      if (authorised === undefined || signal.aborted) return;
      const watch = { signal, progress, secretsOf: options.target };
      const { folder, fault } = await job({ ...options, authorised, monitor: true }, watch);
      // A user who has turned to something else is not pulled away from it.
      const away = place.get() !== screen;
      show({ kind, paths: [folder] }, away);
      if (fault) toast.set({ tone: 'bad', text: fault });
      else if (away) toast.set({ tone: 'good', text: 'The run has ended, and is open in the sidebar.' });
    });
  return { task, live, dialog, start };
}
