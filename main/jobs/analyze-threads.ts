// Spreads the runs and files of one job over the cores.
import { on } from 'node:events';
import { availableParallelism, totalmem } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { Input } from '../../engine/capture/inputs.ts';
import { InputError } from '../../engine/errors.ts';
import { entryPoint } from '../../native/package-files.ts';
import type { WorkerNews } from './analyze.worker.ts';
import type { AnalyzeEvent, CheckedAnalyzeOptions } from './analyze-options.ts';
import { type Holding, TASKS, type Task, type TaskName, type TaskResult } from './analyze-tasks.ts';
import type { JobControl } from './job.ts';

/** A thread holds a whole decoded call. */
const BYTES_PER_THREAD = 1 << 30;

async function inThread(
  worker: Worker,
  name: TaskName,
  task: Task,
  { signal, progress }: JobControl<number>,
): Promise<unknown> {
  worker.postMessage({ name, task });
  for await (const [news] of on(worker, 'message', { signal }) as AsyncIterable<[WorkerNews]>) {
    if ('refused' in news) throw new InputError(news.refused);
    if ('result' in news) return news.result;
    progress(news.share);
  }
  return undefined;
}

/** The results in the order of the inputs. After a stop, those that were finished. */
export async function forEachInput<Name extends TaskName>(
  name: Name,
  inputs: readonly Input[],
  options: CheckedAnalyzeOptions,
  { signal, progress, held }: JobControl<AnalyzeEvent> & Holding,
): Promise<{ readonly task: Task; readonly result: TaskResult<Name> }[]> {
  const threads = Math.min(inputs.length, availableParallelism(), Math.floor(totalmem() / BYTES_PER_THREAD));
  const workers =
    threads > 1 && !held ? Array.from({ length: threads }, () => new Worker(entryPoint('analyze.worker'))) : [];
  const queue = inputs.map((input, index): Task => ({ input, index, options })).values();
  const finished: { task: Task; result: TaskResult<Name> }[] = [];
  let done = 0;
  const work = async (worker: Worker | undefined): Promise<void> => {
    for (const task of queue) {
      let counted = 0;
      const advance = (share: number): void => {
        done += share - counted;
        counted = share;
        progress({ type: name, path: task.input.path, done, total: inputs.length });
      };
      const control = { signal, progress: advance, held };
      advance(0);
      const result = await (worker ? inThread(worker, name, task, control) : TASKS[name](task, control));
      finished.push({ task, result: result as TaskResult<Name> });
      advance(1);
    }
  };
  try {
    await Promise.all(workers.length > 0 ? workers.map(work) : [work(undefined)]);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
  return finished.sort((one, other) => one.task.index - other.task.index);
}
