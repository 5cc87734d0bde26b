// One call to something that sends all sound back, in which markers are timed.
import { setTimeout as sleep } from 'node:timers/promises';
import { CallError } from '../../engine/errors.ts';
import { type Dialer, NO_RECORDER } from '../../engine/lines/line.ts';
import { RunClock } from '../../engine/run-clock.ts';
import { MarkerEar, timeCrossing } from './crossing.ts';

/** A de-jitter buffer at the far end takes a moment to fill. */
const SETTLE_MS = 500;
/** An echo service may first explain itself, for as long as this many markers take to go unanswered. */
const MOST_UNHEARD_AT_FIRST = 7;

export interface EchoControl {
  readonly signal: AbortSignal;
  readonly sidetoneWithinMs?: number;
  /** Null for a marker that did not come back. */
  timed(roundTripMs: number | null): void;
}

function sidetoneRemedy(withinMs: number): string {
  return `What was heard within ${Math.round(withinMs)} ms cannot be told from sidetone. Check the call, and calibrate the interface with calibrate --device.`;
}

/** A stop, or the far end's hanging up, ends it with the markers so far. It fails if none came back. */
export async function timeEcho(dialer: Dialer, repeats: number, control: EchoControl): Promise<void> {
  const { signal: stop, sidetoneWithinMs = -Infinity, timed } = control;
  const [clock, ear, over] = [new RunClock(), new MarkerEar(), new AbortController()];
  const signal = AbortSignal.any([stop, over.signal]);
  const ended = (_by: string, reason: string): void => over.abort(reason);
  const line = await dialer.dial({ clock, recorder: NO_RECORDER, profile: 'clean', heard: ear.hear, ended }, signal);
  signal.addEventListener('abort', () => void line.hangUp());
  let done = 0;
  let remedy = 'Check that it is an echo service, and not an agent.';
  try {
    await sleep(SETTLE_MS, undefined, { signal });
    for (let number = 0; done < repeats && (done > 0 || number < MOST_UNHEARD_AT_FIRST); number++) {
      const wasSteady = await line.watch?.();
      const heardMs = await timeCrossing(line, ear, number, { clock, signal, sidetoneWithinMs });
      const tooSoon = heardMs !== undefined && heardMs <= sidetoneWithinMs;
      if (tooSoon) remedy = sidetoneRemedy(sidetoneWithinMs);
      const roundTripMs = (await wasSteady?.()) === false || tooSoon ? undefined : heardMs;
      if (roundTripMs === undefined && done === 0) continue;
      done++;
      timed(roundTripMs ?? null);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await line.hangUp();
  }
  if (done > 0) return;
  const why = stop.aborted ? 'It was stopped.' : (over.signal.reason ?? remedy);
  throw new CallError(`No marker came back. ${why}`);
}
