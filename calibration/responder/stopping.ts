// Falls silent a programmed time after the caller cuts in, on the exact sample.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Line, Playback } from '../../engine/lines/line.ts';
import { afterMs, afterSamples, msBetween, type Ns, samplesIn } from '../../engine/time.ts';
import type { StopTruth } from './truth.ts';

/** A cut in a pause or a soft consonant would leave the last sound earlier than programmed, so a loud one ends it. */
const LAST_SOUND_MS = 60;
/** Enough of an interjection to tell where it began. */
const OPENING_MS = 30;

export interface Speech {
  readonly playback: Playback;
  readonly samples: Int16Array;
}

export function endOf({ playback, samples }: Speech, sampleRateHz: number): Ns {
  return afterSamples(playback.startNs, samples.length, sampleRateHz);
}

export interface Stop {
  /** Undefined where the line closed first. */
  readonly truth: Promise<Omit<StopTruth, 'call' | 'caller_port' | 'turn'> | undefined>;
  readonly silentNs: Ns;
  readonly unsaid: Int16Array;
}

/** `opener` starts on a loud sample. It gives undefined where the speech ends sooner by itself. */
export async function stopSpeech(
  line: Line,
  speech: Speech,
  opener: Int16Array,
  start: () => Ns,
  delayMs: number,
): Promise<Stop | undefined> {
  await sleep(OPENING_MS);
  const { sampleRateHz } = line;
  const startNs = start();
  if (endOf(speech, sampleRateHz) <= afterMs(startNs, delayMs)) return undefined;
  const sound = opener.slice(0, samplesIn(LAST_SOUND_MS, sampleRateHz)).reverse();
  const last = sound.length - 1;
  const cutNs = speech.playback.stop(afterSamples(afterMs(startNs, delayMs), -last, sampleRateHz));
  const ending = line.play(sound, cutNs);
  const silentNs = afterSamples(ending.startNs, last, sampleRateHz);
  const truth = ending
    .sentAt(last)
    .then((sentNs) =>
      sentNs === undefined
        ? undefined
        : { programmed_stop_ms: delayMs, sent_ms: msBetween(startNs, sentNs), due_ms: msBetween(startNs, silentNs) },
    );
  const said = samplesIn(msBetween(speech.playback.startNs, cutNs), sampleRateHz);
  return { truth, silentNs, unsaid: speech.samples.subarray(said) };
}
