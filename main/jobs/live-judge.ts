import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { TurnOutcome } from '../../engine/analysis/turn.ts';
import type { CaseVerdict } from '../../engine/cases/schema.ts';
import { entryPoint } from '../../native/package-files.ts';

export interface Verdicts {
  readonly codec: string;
  readonly turns: readonly TurnOutcome[];
  readonly verdict?: CaseVerdict;
}

interface Landed {
  turn(outcome: TurnOutcome, codec: string): void;
  verdict(verdict: CaseVerdict): void;
}

/**
 * Judges each turn as it ends, from the capture on disk and by the same analysis as the report. It has its own thread,
 * so it cannot hold up a call. When it falls behind, one pass over a call serves all of that call's waiting turns.
 */
export class LiveJudge {
  readonly #worker: Worker;
  readonly #landed: Landed;
  /** For each call that waits, its last finished turn. */
  readonly #waiting = new Map<number, number>();
  readonly #lastTold = new Map<number, number>();
  #working: Promise<void> | undefined;
  #broken = false;

  constructor(folder: string, landed: Landed) {
    this.#worker = new Worker(entryPoint('live-judge.worker'), { workerData: folder, execArgv: [] });
    // The report is judged afresh and names any fault, so a failure here costs only the live lines.
    this.#worker.on('error', () => {
      this.#broken = true;
    });
    this.#landed = landed;
  }

  turnEnded(call: number, turn: number): void {
    this.#waiting.set(call, turn);
    this.#working ??= this.#work();
  }

  caseEnded(call: number): void {
    this.turnEnded(call, 0);
  }

  async finish(): Promise<void> {
    await this.#working;
    await this.#worker.terminate();
  }

  async #work(): Promise<void> {
    for (const [call, lastTurn] of this.#waiting) {
      if (this.#broken) return;
      this.#waiting.delete(call);
      this.#worker.postMessage(call);
      const [verdicts]: Verdicts[] = await once(this.#worker, 'message').catch(() => []);
      for (const outcome of verdicts?.turns ?? []) {
        if (outcome.turn > (this.#lastTold.get(call) ?? 0) && outcome.turn <= lastTurn)
          this.#landed.turn(outcome, verdicts.codec);
      }
      if (verdicts?.verdict) this.#landed.verdict(verdicts.verdict);
      this.#lastTold.set(call, lastTurn);
    }
    this.#working = undefined;
  }
}
