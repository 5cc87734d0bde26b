// Sounds that pass the thresholds but are neither a question nor a response.
import type { Envelope } from './envelope.ts';
import { lengthOf, type Span } from './spans.ts';

/** The DTMF rows and columns (ITU-T Q.23), then the two-tone ringbacks of North America and of Britain. */
const TONE_PAIRS: readonly (readonly [lowHz: readonly number[], highHz: readonly number[]])[] = [
  [
    [697, 770, 852, 941],
    [1209, 1336, 1477, 1633],
  ],
  [[440], [480]],
  [[400], [450]],
];
/** At this length, tones 40 Hz apart do not leak into each other. */
const TONE_PROBE_MS = 25;
const TONE_PAIR_SHARE = 0.88;
const TONE_LEAST_SHARE = 0.2;
const CLICK_MAX_MS = 60;

/** The share of a stretch's energy at one frequency, by Goertzel's recurrence. */
function toneShare(envelope: Envelope, { from, to }: Span, frequencyHz: number): number {
  const coefficient = 2 * Math.cos((2 * Math.PI * frequencyHz) / envelope.sampleRateHz);
  let last = 0;
  let beforeLast = 0;
  for (let index = from; index < to; index++) {
    const next = envelope.samples[index] + coefficient * last - beforeLast;
    beforeLast = last;
    last = next;
  }
  const energy = last * last + beforeLast * beforeLast - coefficient * last * beforeLast;
  return (2 * energy) / ((to - from) ** 2 * envelope.power(from, to));
}

/** Whether a sound is an in-band key press or ringback. A voice can pass for one briefly, but not all through. */
export function isSignalTone(envelope: Envelope, sound: Span): boolean {
  const length = envelope.samplesIn(TONE_PROBE_MS);
  const spare = lengthOf(sound) - length;
  if (spare < 0) return false;
  const holdsPair = (pair: (typeof TONE_PAIRS)[number], position: number): boolean => {
    const from = sound.from + Math.round(position * spare);
    const [low, high] = pair.map((choices) =>
      Math.max(...choices.map((hz) => toneShare(envelope, { from, to: from + length }, hz))),
    );
    return Math.min(low, high) > TONE_LEAST_SHARE && Math.abs(low + high - 1) < 1 - TONE_PAIR_SHARE;
  };
  return TONE_PAIRS.some((pair) => [0.1, 0.5, 0.9].every((position) => holdsPair(pair, position)));
}

/** Whether a sound is a knock or a key: over at once, and dying away from its start. */
export function isClick(envelope: Envelope, { from, to }: Span): boolean {
  const middle = (from + to) >> 1;
  return to - from < envelope.samplesIn(CLICK_MAX_MS) && envelope.power(from, middle) > 4 * envelope.power(middle, to);
}
