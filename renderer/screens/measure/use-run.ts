import { useState } from 'preact/hooks';
import type { Screen } from '../../../main/desktop/contract.ts';
import type { RunEvent } from '../../../main/jobs/call-events.ts';
import type { Watch } from '../../app/bridge.ts';
import { place, show, toast } from '../../app/state.ts';
import { type Task, useTask } from '../../app/use-task.ts';
import { LiveRun } from './live-run.ts';

export interface RunTask {
  readonly task: Task<void>;
  readonly live: LiveRun;
  start(title: string, job: (watch: Watch<RunEvent>) => Promise<{ folder: string; fault?: string }>): void;
}

/** A run of calls that is watched as it goes, and opened when it ends. */
export function useRun(screen: Screen): RunTask {
  const task = useTask<void>(screen);
  const [{ live }, setLive] = useState(() => ({ live: new LiveRun() }));
  const start: RunTask['start'] = (title, job) =>
    task.start(title, async (signal) => {
      const live = new LiveRun();
      const progress = (events: readonly RunEvent[]): void => {
        for (const event of events) live.hear(event);
        if (events.some(({ type }) => type !== 'sound')) setLive({ live });
      };
      setLive({ live });
      const { folder, fault } = await job({ signal, progress });
      // A user who has turned to something else is not pulled away from it.
      const away = place.get() !== screen;
      show({ kind: 'analysis', paths: [folder] }, away);
      if (fault) toast.set({ tone: 'bad', text: fault });
      else if (away) toast.set({ tone: 'good', text: 'The run has ended, and is open in the sidebar.' });
    });
  return { task, live, start };
}
