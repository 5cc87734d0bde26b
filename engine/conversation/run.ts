import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Manifest, RUN_FORMAT } from '../capture/manifest.ts';
import { CallFiles, startRun } from '../capture/run-writer.ts';
import { INSTRUMENT } from '../instrument.ts';
import type { Dialer, Line } from '../lines/line.ts';
import { RunClock } from '../run-clock.ts';
import { type Stimulus, samplesAt } from '../stimuli/stimulus.ts';
import { thisHost } from '../this-host.ts';
import { afterMs, msBetween, type Ns } from '../time.ts';
import type { CallNews } from './live-call.ts';
import { type CallPlan, placeCall } from './place-call.ts';

export interface Run {
  readonly folder: string;
  readonly manifest: Manifest;
  readonly clock: RunClock;
  readonly stimuli: readonly Stimulus[];
}

export type RunDescription = Pick<
  Manifest,
  'kind' | 'target' | 'subject' | 'line' | 'point' | 'notes' | 'settings' | 'calibrations'
>;

/** Starts a run's clock, and writes its folder up to the first call. */
export function beginRun(folder: string, description: RunDescription, stimuli: readonly Stimulus[]): Run {
  const host = thisHost();
  const clock = new RunClock();
  const manifest: Manifest = {
    format: RUN_FORMAT,
    id: randomUUID(),
    instrument: INSTRUMENT,
    started_unix_ms: Date.now(),
    started_host_ns: clock.originNs,
    host,
    ...description,
    stimuli: stimuli.map(({ record }) => record),
  };
  startRun(folder, manifest, stimuli);
  return { folder, manifest, clock, stimuli };
}

/** More than a run has calls, so that no two runs with different seeds share a call's. */
const SEEDS_PER_RUN = 1_000_003;

export interface Dispatch {
  readonly callsPerS: number;
  readonly signal: AbortSignal;
  tell(call: number, news: CallNews): void;
}

/**
 * Makes the planned calls, numbered from 1, as many at once as the run's settings say. A call that fails does not stop
 * the others. A run folder that cannot be written does, and that error is returned.
 */
export async function placeCalls<Connected extends Line>(
  { folder, manifest, clock, stimuli }: Run,
  dialer: Dialer<Connected>,
  plans: readonly CallPlan<Connected>[],
  { callsPerS, signal: stop, tell }: Dispatch,
): Promise<Error | undefined> {
  // Resampling holds this thread up, which during a call would make its frames late.
  for (const stimulus of stimuli) await samplesAt(stimulus, dialer.sampleRateHz);
  const broken = new AbortController();
  const signal = AbortSignal.any([stop, broken.signal]);
  setMaxListeners(0, signal);
  let writeError: Error | undefined;
  let placed = 0;
  let nextDialNs = clock.now();

  const takeCalls = async (): Promise<void> => {
    while (placed < plans.length) {
      const dialNs = Math.max(nextDialNs, clock.now()) as Ns;
      const call = ++placed;
      nextDialNs = afterMs(dialNs, 1000 / callsPerS);
      await sleep(Math.max(0, msBetween(clock.now(), dialNs)), undefined, { signal }).catch(() => {});
      if (signal.aborted) return;
      const recorder = new CallFiles(folder, manifest, call, (error) => {
        writeError ??= error;
        broken.abort();
      });
      try {
        const seed = (manifest.settings.seed ?? 0) * SEEDS_PER_RUN + call;
        await placeCall(dialer, plans[call - 1], { clock, recorder, seed, signal, tell: (news) => tell(call, news) });
      } catch (error) {
        broken.abort();
        throw error;
      } finally {
        recorder.close();
      }
    }
  };
  // Every call has hung up before any fault is passed on.
  const outcomes = await Promise.allSettled(Array.from({ length: manifest.settings.concurrency }, takeCalls));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  return writeError;
}
