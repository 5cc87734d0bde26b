// The reference channel carries noise that never repeats. Where it comes back gives the interface's round trip at
// every moment, and any sample that is lost or inserted breaks the match.
import { energyOf } from '../../analysis/levels.ts';
import { joinSamples } from '../../audio/audio.ts';
import { correlate, peakOf } from '../../audio/correlate.ts';
import { samplesIn } from '../../time.ts';

/** About −36 dBov: well over a converter's noise, and too faint to leak into the next channel. */
const PILOT_PEAK = 1500;
/** A converter may mute or settle for this long after it starts. */
export const SETTLE_MS = 100;
const LOCK_MS = 100;
const LONGEST_ROUND_TRIP_MS = 1200;
const LOCKED = 0.6;
const WINDOW = 256;
/** A window may be this much less like the pilot than the first one was. */
const LIKENESS_KEPT = 0.78;
/** Drift moves the lag by hundredths of a sample in a window. */
const SLIP_SAMPLES = 0.5;

/** Between −1 and 1, and the same for the same index and seed. */
function randomAt(index: number, seed: number): number {
  let bits = Math.imul(index ^ (index >>> 16), 0x7feb352d) + Math.imul(seed, 0x9e3779b9);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return Math.imul(bits ^ (bits >>> 16), 0x7feb352d) / 2 ** 31;
}

/** Any stretch of an endless noise. It fades towards half the sample rate, where converters cannot follow. */
export function noiseAt(from: number, length: number, peak: number, seed: number): Int16Array {
  const noise = new Int16Array(length);
  let before = randomAt(from - 1, seed);
  let current = randomAt(from, seed);
  for (let index = 0; index < length; index++) {
    const after = randomAt(from + index + 1, seed);
    noise[index] = Math.round((peak * (before + 2 * current + after)) / 4);
    before = current;
    current = after;
  }
  return noise;
}

export function pilotAt(from: number, length: number): Int16Array {
  return noiseAt(from, length, PILOT_PEAK, 0);
}

/** From 0 to 1, whatever the level, the polarity or a steady offset. */
export function likeness(known: Int16Array, heard: Int16Array): number {
  let product = 0;
  let heardSum = 0;
  let knownSum = 0;
  for (let index = 0; index < known.length; index++) {
    product += known[index] * heard[index];
    heardSum += heard[index];
    knownSum += known[index];
  }
  const spread = (samples: Int16Array, sum: number): number =>
    energyOf(samples, 0, known.length) - sum ** 2 / known.length;
  return (
    Math.abs(product - (heardSum * knownSum) / known.length) /
      Math.sqrt(spread(known, knownSum) * spread(heard, heardSum)) || 0
  );
}

/** Follows the pilot through one opening of a device. */
export class PilotTracker {
  state: 'searching' | 'locked' | 'missing' | 'broken' = 'searching';
  /** From an output index to the input index at which it came back, as last seen. */
  lag = 0;
  /** The input before this index has been found whole, or precedes the lock. */
  checked = 0;
  readonly #sampleRateHz: number;
  #unchecked: Int16Array = new Int16Array();
  #nextSearch: number;
  #leastLikeness = 0;

  constructor(sampleRateHz: number) {
    this.#sampleRateHz = sampleRateHz;
    this.#nextSearch = samplesIn(SETTLE_MS + 2 * LOCK_MS, sampleRateHz);
  }

  push(block: Int16Array): void {
    if (this.state === 'missing' || this.state === 'broken') return;
    this.#unchecked = joinSamples([this.#unchecked, block]);
    if (this.state === 'searching' && this.#unchecked.length >= this.#nextSearch) this.#search();
    while (this.state === 'locked' && this.#unchecked.length >= WINDOW) this.#follow();
  }

  #search(): void {
    const heard = this.#unchecked;
    const [from, length] = [samplesIn(SETTLE_MS, this.#sampleRateHz), samplesIn(LOCK_MS, this.#sampleRateHz)];
    const known = pilotAt(from, length);
    const { lag } = peakOf(correlate(known, heard));
    const at = Math.round(lag);
    const found = at + length <= heard.length ? likeness(known, heard.subarray(at)) : 0;
    if (found >= LOCKED) {
      this.state = 'locked';
      this.lag = lag - from;
      this.#leastLikeness = LIKENESS_KEPT * found;
      this.#pass(at);
    } else if (heard.length > from + length + samplesIn(LONGEST_ROUND_TRIP_MS, this.#sampleRateHz))
      this.state = 'missing';
    this.#nextSearch += 2 * length;
  }

  #follow(): void {
    const whole = Math.round(this.lag);
    const known = pilotAt(this.checked - whole - 1, WINDOW + 2);
    const [later, same, sooner] = [0, 1, 2].map((shift) =>
      likeness(known.subarray(shift, shift + WINDOW), this.#unchecked),
    );
    const lag = whole + (later - sooner) / (2 * (2 * same - later - sooner));
    if (same >= this.#leastLikeness && Math.abs(lag - this.lag) < SLIP_SAMPLES) {
      this.lag = lag;
      this.#pass(WINDOW);
    } else this.state = 'broken';
  }

  #pass(count: number): void {
    this.checked += count;
    this.#unchecked = this.#unchecked.subarray(count);
  }
}
