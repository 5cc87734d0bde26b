import { parentPort } from 'node:worker_threads';
import { explain } from '../../engine/errors.ts';
import { TASKS, type Task, type TaskName, type TaskResult } from './analyze-tasks.ts';

export type WorkerNews =
  { readonly share: number } | { readonly result: TaskResult<TaskName> } | { readonly refused: string };

const tell = (news: WorkerNews): void => parentPort?.postMessage(news);
/** The job stops this thread by ending it. */
const { signal } = new AbortController();

parentPort?.on('message', async ({ name, task }: { name: TaskName; task: Task }) => {
  try {
    tell({ result: await TASKS[name](task, { signal, progress: (share) => tell({ share }) }) });
  } catch (error) {
    const refused = explain(error);
    if (refused === undefined) throw error;
    tell({ refused });
  }
});
