// The trailing 5 ms level of a sound at every sample, without computing it at every sample. One pass sums the energy
// in blocks of half a window. Any window holds one whole block and lies inside three, so the blocks settle most
// samples as surely over or surely under a threshold, and only the rest are computed. The answers are those of a
// sample-by-sample search, wherever the blocks fall.
import type { Audio } from '../audio/audio.ts';
import { samplesIn } from '../time.ts';

export const WINDOW_MS = 5;
/** Blocks of silence kept before the first sample, so that no lookup needs a bounds check. */
const LEAD = 2;

function blockEnergies(samples: Int16Array, block: number): Float64Array {
  const whole = Math.floor(samples.length / block);
  const energies = new Float64Array(LEAD + whole + 6);
  let index = 0;
  for (let each = 0; each < whole; each++) {
    const end = index + block;
    let energy = 0;
    // Two squares fit in 32 unsigned bits, which halves the floating-point additions.
    for (; index + 3 < end; index += 4) {
      const a = samples[index];
      const b = samples[index + 1];
      const c = samples[index + 2];
      const d = samples[index + 3];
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
    const end = Math.min(to, this.samples.length);
    let index = Math.max(from, 0);
    let energy = 0;
    for (const edge = Math.min(end, Math.ceil(index / block) * block); index < edge; index++)
      energy += this.#square(index);
    for (let each = LEAD + index / block; index + block <= end; index += block) energy += this.#energies[each++];
    for (; index < end; index++) energy += this.#square(index);
    return energy / (to - from);
  }

  /** The powers of the sound's whole 5 ms frames in a stretch, on the blocks' own grid: quick, for rough levels only. */
  roughPowers(from: number, to: number): Float64Array {
    const first = LEAD + Math.ceil(Math.max(from, 0) / this.#block);
    const end = LEAD + Math.floor(Math.min(to, this.samples.length) / this.#block);
    const powers = new Float64Array(Math.max(0, (end - first) >> 1));
    for (let frame = 0; frame < powers.length; frame++) {
      powers[frame] = (this.#energies[first + 2 * frame] + this.#energies[first + 2 * frame + 1]) / (2 * this.#block);
    }
    return powers;
  }

  /** The first sample from `from` on at which the trailing window goes over a power and stays over for `sustain`. */
  nextSustained(from: number, to: number, power: number, sustain: number): number | undefined {
    const end = Math.min(to, this.samples.length + this.window);
    for (let position = Math.max(from, 0); ; ) {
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
    const touched = Math.ceil(sustain / this.#block);
    const end = Math.ceil(to / this.#block);
    let first = Math.floor(from / this.#block);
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
    for (let each = Math.floor(from / block), start = each * block; start < to; each++, start += block) {
      const before = energies[each] + energies[each + 1];
      if (over ? before + energies[each + 2] <= limit : energies[each + 1] > limit) continue;
      let energy = this.window & 1 ? before + this.#square(start - this.window) : before;
      for (let index = start, end = Math.min(to, start + block); index < end; index++) {
        energy += this.#square(index) - this.#square(index - this.window);
        if (energy > limit === over && index >= from) return index;
      }
    }
    return to;
  }
}
