import { useState } from 'preact/hooks';
import type { Screen } from '../../main/desktop/contract.ts';
import { messageOf } from '../components/use-async.ts';
import { running, storeChanged } from './state.ts';

export type TaskState<Result> =
  | { readonly state: 'idle' | 'running' | 'stopping' }
  | { readonly state: 'done'; readonly result: Result }
  | { readonly state: 'failed'; readonly message: string };

export interface Task<Result> {
  readonly now: TaskState<Result>;
  readonly isRunning: boolean;
  /** Why it cannot start. */
  readonly blocked: string | undefined;
  start(title: string, work: (signal: AbortSignal) => Promise<Result>): void;
}

/** A screen's timed job. While it runs it is the window's `running`, which is what stops it. */
export function useTask<Result>(screen: Screen): Task<Result> {
  const [now, setNow] = useState<TaskState<Result>>({ state: 'idle' });
  const other = running.use();

  async function run(title: string, work: (signal: AbortSignal) => Promise<Result>): Promise<void> {
    const controller = new AbortController();
    controller.signal.addEventListener('abort', () => setNow({ state: 'stopping' }));
    running.set({ title, screen, stop: () => controller.abort() });
    setNow({ state: 'running' });
    try {
      setNow({ state: 'done', result: await work(controller.signal) });
    } catch (error) {
      setNow(controller.signal.aborted ? { state: 'idle' } : { state: 'failed', message: messageOf(error) });
    }
    running.set(undefined);
    storeChanged();
  }

  return {
    now,
    isRunning: now.state === 'running' || now.state === 'stopping',
    blocked: other && `${other.title} is under way. A second job would disturb its timing.`,
    start: (title, work) => void (running.get() || run(title, work)),
  };
}
