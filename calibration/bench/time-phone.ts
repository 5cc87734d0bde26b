// Sends markers through a phone, each way in turn, so that its echo control never hears both ends at once.
import { setTimeout as sleep } from 'node:timers/promises';
import { CODECS } from '../../engine/audio/codecs.ts';
import { CallError } from '../../engine/errors.ts';
import { DeviceLine } from '../../engine/lines/device/line.ts';
import { type Line, NO_RECORDER } from '../../engine/lines/line.ts';
import type { Characterisation } from '../device/characterise.ts';
import { MarkerEar, timeCrossing } from '../echo/crossing.ts';
import { delaysOf } from './delays.ts';
import type { PhoneCall } from './phone-call.ts';
import type { Repeat, RepeatDiscard } from './record.ts';

/** The phone's de-jitter buffer fills, and the interface's clock is found on the host's. */
const SETTLE_MS = 1000;
/** A cable that is missing stays so. A busy host gets longer to recover. */
const MOST_IN_A_ROW = { unheard: 2, glitches: 8 };
/** Equally long, so that repeats compare. One sweeps up and one down, so that sidetone passes for neither. */
const MARKERS = { send: 0, receive: 3 };

export interface PhoneTiming {
  /** How many repeats to report. Those that are discarded come on top. */
  readonly wanted: number;
  readonly signal: AbortSignal;
  timed(repeat: Repeat): void;
}

function remedyFor(reason: RepeatDiscard, call: PhoneCall, { setup }: Characterisation): string {
  const { channel, input, output } = setup;
  if (reason === 'audio_glitch')
    return `${input} keeps losing samples or time. Raise --buffer, or close other programs.`;
  if (reason === 'receive_not_heard')
    return `The marker that was sent to the phone did not reach input ${channel} of ${input}. Check the cable from its earpiece, and its volume.`;
  return call.source
    ? `The phone's RTP did not carry the marker from output ${channel} of ${output}. Check the cable to its microphone, and that it is not muted.`
    : 'No RTP came from the phone. Check that no firewall blocks UDP from it.';
}

/** Says what cut it short, if anything but a stop did. It fails if no repeat was reported. */
export async function timePhone(
  call: PhoneCall,
  rtp: Line,
  point: Characterisation,
  { wanted, signal: stop, timed }: PhoneTiming,
): Promise<string | undefined> {
  const { clock } = call;
  const [atSocket, atInput, over] = [new MarkerEar(), new MarkerEar(), new AbortController()];
  const signal = AbortSignal.any([stop, call.ended, over.signal]);
  const ended = (_by: string, reason: string): void => over.abort(reason);
  const context = { clock, recorder: NO_RECORDER, profile: 'clean', heard: atInput.hear, ended };
  const audio = await DeviceLine.open(point.setup, context, 'caller', signal);
  call.heard = atSocket.hear;
  signal.addEventListener('abort', () => void audio.hangUp());

  async function timeOnce(repeat: number): Promise<Repeat> {
    const discarded = (discard_reason: RepeatDiscard): Repeat => ({ repeat, status: 'discarded', discard_reason });
    const wasSteady = await audio.watch();
    const sendMs = await timeCrossing(audio, atSocket, MARKERS.send, { clock, signal });
    const receiveMs = await timeCrossing(rtp, atInput, MARKERS.receive, { clock, signal });
    const steady = await wasSteady();
    signal.throwIfAborted();
    if (!steady) return discarded('audio_glitch');
    if (sendMs === undefined) return discarded('send_not_heard');
    if (receiveMs === undefined) return discarded('receive_not_heard');
    // The line takes its codec's delay out of what it hears. Here that is the phone's encoder, which is being timed,
    // and the bench's own lies on the way to the phone.
    const { delayMs } = CODECS[call.codec];
    const crossings = { sendMs: sendMs + delayMs, receiveMs: receiveMs - delayMs, takenOutMs: audio.takenOutMs };
    return { repeat, status: 'reported', ...delaysOf(crossings, point) };
  }

  let [reported, unheard, glitches] = [0, 0, 0];
  try {
    await sleep(SETTLE_MS, undefined, { signal });
    for (let number = 1; reported < wanted; number++) {
      const repeat = await timeOnce(number);
      timed(repeat);
      if (repeat.status === 'reported') [reported, unheard, glitches] = [reported + 1, 0, 0];
      else if (
        repeat.discard_reason === 'audio_glitch'
          ? ++glitches >= MOST_IN_A_ROW.glitches
          : ++unheard >= MOST_IN_A_ROW.unheard
      )
        over.abort(remedyFor(repeat.discard_reason, call, point));
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    call.heard = () => {};
    await audio.hangUp();
  }
  if (reported === 0)
    throw new CallError(stop.aborted ? 'The bench was stopped before it had a figure.' : signal.reason);
  return stop.aborted ? undefined : signal.reason;
}
