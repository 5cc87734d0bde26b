import type { CallEvent } from '../capture/events.ts';
import type { EventOf } from '../capture/script.ts';
import { CallError } from '../errors.ts';
import type { CallRecorder, Dialer, Line, LineContext } from '../lines/line.ts';
import type { RunClock } from '../run-clock.ts';
import { Ear } from './ear.ts';
import type { CallNews, CallScript } from './live-call.ts';
import { logWallClock } from './wall-clock.ts';

export interface CallPlan<Connected extends Line = Line> {
  readonly profile: string;
  /** The stimulus of each turn that the script means to take. */
  readonly stimulusIds: readonly string[];
  /** For each turn, the sound with which it means to cut into the answer, if any. */
  readonly interjections?: EventOf<'dial'>['interjections'];
  readonly scenario?: string;
  /** Calls cost money, so none goes on for longer than this. */
  readonly maxCallS: number;
  /** For a call that is not placed as the dialer places others. */
  readonly dial?: Dialer<Connected>['dial'];
  readonly script: CallScript<Connected>;
}

export interface CallSetting {
  readonly clock: RunClock;
  readonly recorder: CallRecorder;
  readonly seed?: number;
  /** The user's stop. */
  readonly signal: AbortSignal;
  tell(news: CallNews): void;
}

type Ending = Omit<CallEvent & { type: 'ended' }, 'type' | 'at_ns'>;

/** Dials, runs the script and hangs up, whatever happens, leaving a record of how the call ended. */
export async function placeCall<Connected extends Line>(
  dialer: Dialer<Connected>,
  plan: CallPlan<Connected>,
  { clock, recorder, seed, signal: stop, tell }: CallSetting,
): Promise<void> {
  const over = new AbortController();
  const { signal } = over;
  const end = (ending: Ending): void => over.abort(ending);
  const stopped = (): void => end({ by: 'stopped' });
  const ear = new Ear();
  const context: LineContext = {
    clock,
    recorder,
    profile: plan.profile,
    seed,
    heard: (audio, atNs) => {
      ear.hear(audio, atNs);
      tell({ type: 'sound', side: 'agent', audio, atNs });
    },
    ended: (by, reason) => end({ by, reason }),
  };

  const { profile, stimulusIds, interjections, scenario, maxCallS } = plan;
  recorder.event({ type: 'dial', at_ns: clock.now(), profile, plan: [...stimulusIds], interjections, scenario });
  tell({ type: 'state', state: 'dialling' });
  const stopLogging = logWallClock(clock, recorder);
  const reason = `The call reached its limit of ${maxCallS} s. Raise --max-call to allow longer ones.`;
  const startLimit = (): NodeJS.Timeout => setTimeout(() => end({ by: 'limit', reason }), maxCallS * 1000);
  let limit = dialer.waitsToBeCalled ? undefined : startLimit();
  stop.addEventListener('abort', stopped);
  let line: Connected | undefined;
  // Hanging up at once also ends any wait for a stimulus to leave.
  signal.addEventListener('abort', () => void line?.hangUp());
  try {
    line = await (plan.dial ? plan.dial(context, signal) : dialer.dial(context, signal));
    limit ??= startLimit();
    signal.throwIfAborted();
    tell({ type: 'state', state: 'answered' });
    await plan.script({ line, ear, clock, recorder, signal, tell });
    end({ by: 'caller' });
  } catch (error) {
    const unexpected = !signal.aborted && !(error instanceof CallError);
    end({ by: 'failure', reason: (error as Error).message });
    if (unexpected) throw error;
  } finally {
    clearTimeout(limit);
    stop.removeEventListener('abort', stopped);
    stopLogging();
    const ending = signal.reason as Ending;
    const endedNs = clock.now();
    await line?.hangUp();
    recorder.event({ type: 'ended', at_ns: endedNs, ...ending });
    tell({ type: 'state', state: 'ended', failure: ending.reason });
  }
}
