// A sweep's residuals as its turns end. They are only to watch: the calibration is judged afresh from the whole run.
import { Worker } from 'node:worker_threads';
import { entryPoint } from '../native/package-files.ts';
import type { TurnOfCall } from './residuals.ts';
import type { Truth } from './responder/truth.ts';
import type { SweepResult } from './summary.ts';

export interface EndedTurn extends TurnOfCall {
  readonly truths: readonly Truth[];
}

export interface LiveResiduals {
  turnEnded(turn: TurnOfCall): void;
  /** Resolves once every turn so far has been told. */
  finish(): Promise<unknown>;
}

/** Enough to fill a chart. With more, the watching itself would load the host. */
const MOST_CALLS_WATCHED = 24;

/** They are found on a thread of their own, which cannot hold up a call. */
export function liveResiduals(
  folder: string,
  truths: readonly Truth[],
  landed: (result: SweepResult) => void,
): LiveResiduals {
  const worker = new Worker(entryPoint('live-residuals.worker'), { workerData: folder, execArgv: [] });
  // Whatever fails here fails again, and is named, when the whole run is judged.
  worker.on('message', landed).on('error', () => undefined);
  const exited = new Promise((resolve) => worker.once('exit', resolve));
  return {
    turnEnded({ call, turn }) {
      if (call <= MOST_CALLS_WATCHED) worker.postMessage({ call, turn, truths } satisfies EndedTurn);
    },
    finish() {
      worker.postMessage('finish');
      return exited;
    },
  };
}
