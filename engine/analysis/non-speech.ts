// Sounds that pass the thresholds but are neither a question nor a response.
import type { Envelope } from './envelope.ts';
import { lengthOf, type Span } from './spans.ts';

/**
 * Each signal is one tone from each of its lists: the DTMF rows and columns (ITU-T Q.23), the ringbacks of North
 * America, Britain and Europe (ITU-T E.180), and the beep that warns of a recorder.
 */
const SIGNALS: readonly (readonly (readonly number[])[])[] = [
  [
    [697, 770, 852, 941],
    [1209, 1336, 1477, 1633],
  ],
  [[440], [480]],
  [[400], [450]],
  [[425]],
  [[1400]],
];
/** At this length, tones 40 Hz apart do not leak into each other. */
const TONE_PROBE_MS = 25;
const SIGNAL_SHARE = 0.88;
const STEADY_POWER_RATIO = 2;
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

/** Whether a sound is a key press, ringback or a beep. A voice can pass for one briefly, but not all through. */
export function isSignalTone(envelope: Envelope, sound: Span): boolean {
  const length = envelope.samplesIn(TONE_PROBE_MS);
  const spare = lengthOf(sound) - length;
  if (spare < 0) return false;
  const probes = [0.1, 0.5, 0.9].map((position) => {
    const from = sound.from + Math.round(position * spare);
    return { from, to: from + length };
  });
  const powers = probes.map(({ from, to }) => envelope.power(from, to));
  if (Math.max(...powers) > STEADY_POWER_RATIO * Math.min(...powers)) return false;
  const holds = (signal: (typeof SIGNALS)[number], probe: Span): boolean => {
    const shares = signal.map((choices) => Math.max(...choices.map((hz) => toneShare(envelope, probe, hz))));
    const total = shares.reduce((sum, share) => sum + share);
    return Math.min(...shares) > TONE_LEAST_SHARE && Math.abs(total - 1) < 1 - SIGNAL_SHARE;
  };
  return SIGNALS.some((signal) => probes.every((probe) => holds(signal, probe)));
}

/** Whether a sound is a knock or a key: over at once, and dying away from its start. */
export function isClick(envelope: Envelope, { from, to }: Span): boolean {
  const middle = (from + to) >> 1;
  return to - from < envelope.samplesIn(CLICK_MAX_MS) && envelope.power(from, middle) > 4 * envelope.power(middle, to);
}
