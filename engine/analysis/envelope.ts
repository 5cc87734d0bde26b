// The trailing 5 ms level of a sound at every sample, without computing it at every sample. One pass sums the energy
// in blocks of half a window. Any window holds one whole block and lies inside three, so the blocks settle most
// samples as surely over or surely under a threshold, and only the rest are computed. The answers are those of a
// sample-by-sample search, wherever the blocks fall.
import type { Audio } from '../audio/audio.ts';
import { samplesIn } from '../time.ts';
import { energyOf } from './levels.ts';

export const WINDOW_MS = 5;
/** Blocks of silence kept before the first sample, so that no lookup needs a bounds check. */
const LEAD = 2;

function blockEnergies(samples: Int16Array, block: number): Float64Array {
  const whole = Math.floor(samples.length / block);
  const energies = new Float64Array(LEAD + whole + 6);
  const view = new DataView(samples.buffer, samples.byteOffset, samples.byteLength);
  let index = 0;
  for (let each = 0; each < whole; each++) {
    const end = index + block;
    let energy = 0;
    // Two samples come in one load, and their squares fit in 32 unsigned bits, which halves the additions.
    for (; index + 3 < end; index += 4) {
      const early = view.getInt32(2 * index, true);
      const late = view.getInt32(2 * index + 4, true);
      const a = (early << 16) >> 16;
      const b = early >> 16;
      const c = (late << 16) >> 16;
      const d = late >> 16;
      energy += ((Math.imul(a, a) + Math.imul(b, b)) >>> 0) + ((Math.imul(c, c) + Math.imul(d, d)) >>> 0);
    }
    for (; index < end; index++) energy += samples[index] * samples[index];
    energies[LEAD + each] = energy;
  }
  for (; index < samples.length; index++) energies[LEAD + whole] += samples[index] * samples[index];
  return energies;
}

export class Envelope {
  static readonly #known = new WeakMap<Int16Array, Envelope>();

  /** The envelope of a sound whose samples no longer change. It is computed once. */
  static of(audio: Audio): Envelope {
    const known = Envelope.#known.get(audio.samples);
    if (known?.sampleRateHz === audio.sampleRateHz) return known;
    const envelope = new Envelope(audio);
    Envelope.#known.set(audio.samples, envelope);
    return envelope;
  }

  readonly samples: Int16Array;
  readonly sampleRateHz: number;
  /** The window's length in samples. */
  readonly window: number;
  readonly #block: number;
  readonly #energies: Float64Array;

  private constructor({ samples, sampleRateHz }: Audio) {
    this.samples = samples;
    this.sampleRateHz = sampleRateHz;
    this.window = Math.max(2, samplesIn(WINDOW_MS, sampleRateHz));
    this.#block = this.window >> 1;
    this.#energies = blockEnergies(samples, this.#block);
  }

  samplesIn(durationMs: number): number {
    return samplesIn(durationMs, this.sampleRateHz);
  }

  /** The mean square of the samples from `from` up to `to`. Those outside the sound are zero. */
  power(from: number, to: number): number {
    const block = this.#block;
    const first = Math.ceil(Math.max(from, 0) / block);
    const end = Math.floor(Math.min(to, this.samples.length) / block);
    if (first >= end) return energyOf(this.samples, from, to) / (to - from);
    let energy = energyOf(this.samples, from, first * block) + energyOf(this.samples, end * block, to);
    for (let each = first; each < end; each++) energy += this.#energies[LEAD + each];
    return energy / (to - from);
  }

  /** The powers of up to `most` 5 ms frames, spread over the sound in a stretch: quick, for rough levels only. */
  roughPowers(from: number, to: number, most: number): Float64Array {
    const first = LEAD + Math.ceil(Math.max(from, 0) / this.#block);
    const end = LEAD + Math.floor(Math.min(to, this.samples.length) / this.#block);
    const frames = Math.max(0, (end - first) >> 1);
    const powers = new Float64Array(Math.min(frames, most));
    for (let index = 0; index < powers.length; index++) {
      const each = first + 2 * Math.floor((index * frames) / powers.length);
      powers[index] = (this.#energies[each] + this.#energies[each + 1]) / (2 * this.#block);
    }
    return powers;
  }

  /** The power of each whole frame, where a frame is about so many windows long. */
  framePowers(windows: number): { readonly frame: number; readonly powers: Float32Array } {
    const blocks = 2 * windows;
    const frame = blocks * this.#block;
    const powers = new Float32Array(Math.floor(this.samples.length / frame));
    const energies = this.#energies;
    for (let index = 0, each = LEAD; index < powers.length; index++) {
      let energy = 0;
      for (const end = each + blocks; each < end; each++) energy += energies[each];
      powers[index] = energy / frame;
    }
    return { frame, powers };
  }

  /** The first sample from `from` on at which the trailing window goes over a power and stays over for `sustain`. */
  nextSustained(from: number, to: number, power: number, sustain: number): number | undefined {
    const end = Math.min(to, this.samples.length + this.window);
    for (let position = Math.max(from, 0); ;) {
      position = this.#skipUnsustainable(position, end, power * this.window, sustain);
      if (position + sustain > end) return undefined;
      const start = this.#next(true, position, end, power * this.window);
      if (start + sustain > end) return undefined;
      position = this.#next(false, start, start + sustain, power * this.window);
      if (position === start + sustain) return start;
    }
  }

  /** The first sample from `from` on at which the trailing window is no longer over a power, or else `to`. */
  nextUnder(from: number, to: number, power: number): number {
    return this.#next(false, from, Math.min(to, this.samples.length + this.window), power * this.window);
  }

  #square(index: number): number {
    return index >= 0 && index < this.samples.length ? this.samples[index] * this.samples[index] : 0;
  }

  /** Looks at the far end of each possible run first, so that silence is crossed in strides of the sustain time. */
  #skipUnsustainable(from: number, to: number, limit: number, sustain: number): number {
    const energies = this.#energies;
    const touched = Math.ceil(sustain / this.#block) | 0;
    const end = Math.ceil(to / this.#block) | 0;
    let first = Math.floor(from / this.#block) | 0;
    while (first + touched <= end) {
      let each = first + touched - 1;
      while (each >= first && energies[each] + energies[each + 1] + energies[each + 2] > limit) each--;
      if (each < first) return Math.max(from, first * this.#block);
      first = each + 1;
    }
    return to;
  }

  #next(over: boolean, from: number, to: number, limit: number): number {
    const energies = this.#energies;
    const block = this.#block;
    const end = Math.ceil(to / block) | 0;
    for (let each = Math.floor(from / block) | 0; each < end; each++) {
      if (over) while (each < end && energies[each] + energies[each + 1] + energies[each + 2] <= limit) each++;
      else while (each < end && energies[each + 1] > limit) each++;
      const found = each < end ? this.#nextInBlock(over, each, from, to, limit) : -1;
      if (found >= 0) return found;
    }
    return to;
  }

  #nextInBlock(over: boolean, each: number, from: number, to: number, limit: number): number {
    const { samples, window } = this;
    const start = each * this.#block;
    const end = Math.min(to, start + this.#block);
    let energy = this.#energies[each] + this.#energies[each + 1] + (window & 1 ? this.#square(start - window) : 0);
    for (let index = start; index < end; index++) {
      const entering = index < samples.length ? samples[index] : 0;
      const leaving = index >= window ? samples[index - window] : 0;
      energy += Math.imul(entering, entering) - Math.imul(leaving, leaving);
      if (energy > limit === over && index >= from) return index;
    }
    return -1;
  }
}
