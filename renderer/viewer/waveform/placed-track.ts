// A track laid out in time. Each frame sits at its own instant, so jitter shows as gaps and overlaps, and the
// distance between two samples on screen is the time between them.
import { WINDOW_MS } from '../../../engine/analysis/envelope.ts';
import { dbovOfPower, energyOf } from '../../../engine/analysis/levels.ts';
import type { Audio } from '../../../engine/audio/audio.ts';
import type { Frames } from '../../../engine/capture/track.ts';
import { NS_PER_S, samplesIn } from '../../../engine/time.ts';
import { type Extents, emptyExtents, grainUnder, Pyramid } from './pyramid.ts';
import { lengthNs, type Span } from './span.ts';

export const LEVEL_STEPS_PER_DB = 100;
const SLIVERS_A_COLUMN = 8;

const pyramids = new WeakMap<Int16Array, Pyramid>();
/** For some samples, the level of each window in turn, as far as they have been read. */
const levelsOf = new WeakMap<Int16Array, { readonly levels: Int16Array; done: number }>();

function once<Value>(cache: WeakMap<Int16Array, Value>, key: Int16Array, make: () => NoInfer<Value>): Value {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}

const pyramidOf = (values: Int16Array): Pyramid => once(pyramids, values, () => new Pyramid(values));

/** The first index from `from` on whose value is over `limit`, in values that never fall. It is soon found if near. */
function firstOver(values: Float64Array, limit: number, from = 0): number {
  let low = from;
  let reach = 1;
  for (; low + reach <= values.length && values[low + reach - 1] <= limit; reach *= 2) low += reach;
  for (reach >>= 1; reach > 0; reach >>= 1) {
    if (low + reach <= values.length && values[low + reach - 1] <= limit) low += reach;
  }
  return low;
}

/** Samples that follow each other and fall in one column of pixels, and the frames that carry them. */
interface Run {
  readonly column: number;
  readonly fromSample: number;
  toSample: number;
  readonly fromFrame: number;
  toFrame: number;
}

export class PlacedTrack {
  readonly audio: Audio;
  readonly frames: Pick<Frames, 'firstSample' | 'sampleCount'>;
  readonly startNs: Float64Array;
  readonly sampleNs: number;
  // Frames can arrive out of order. These two columns never fall, so they can be searched.
  readonly #earliestFromNs: Float64Array;
  readonly #latestEndNs: Float64Array;
  /** Several lanes draw the same view. */
  #lastView?: { span: Span; width: number; runs: readonly Run[] };

  constructor(audio: Audio, frames: PlacedTrack['frames'], startNs: Float64Array) {
    this.audio = audio;
    this.frames = frames;
    this.startNs = startNs;
    this.sampleNs = NS_PER_S / audio.sampleRateHz;
    this.#earliestFromNs = new Float64Array(startNs.length);
    this.#latestEndNs = new Float64Array(startNs.length);
    let [earliestNs, latestNs] = [Infinity, -Infinity];
    for (let frame = 0, mirror = startNs.length - 1; mirror >= 0; frame++, mirror--) {
      this.#latestEndNs[frame] = latestNs = Math.max(latestNs, this.endNs(frame));
      this.#earliestFromNs[mirror] = earliestNs = Math.min(earliestNs, startNs[mirror]);
    }
  }

  /** Plain audio, from instant 0. */
  static whole(audio: Audio): PlacedTrack {
    const frames = { firstSample: Int32Array.of(0), sampleCount: Int32Array.of(audio.samples.length) };
    return new PlacedTrack(audio, frames, Float64Array.of(0));
  }

  endNs(frame: number): number {
    return this.startNs[frame] + this.frames.sampleCount[frame] * this.sampleNs;
  }

  /** Its first and last instants, or none if it has no frames. */
  get edgesNs(): number[] {
    return this.startNs.length === 0 ? [] : [this.#earliestFromNs[0], this.#latestEndNs[this.startNs.length - 1]];
  }

  /** Every frame that touches the span lies from the first up to the second. */
  framesIn({ fromNs, toNs }: Span): [number, number] {
    return [firstOver(this.#latestEndNs, fromNs), firstOver(this.#earliestFromNs, toNs)];
  }

  /** The samples of a frame that lie in the span, from the first up to the second. */
  samplesIn(frame: number, fromNs: number, toNs: number): [number, number] {
    return [this.#sampleFrom(frame, fromNs), this.#sampleFrom(frame, toNs)];
  }

  #sampleFrom(frame: number, instantNs: number): number {
    const offset = Math.ceil((instantNs - this.startNs[frame]) / this.sampleNs);
    return this.frames.firstSample[frame] + Math.max(0, Math.min(this.frames.sampleCount[frame], offset));
  }

  instantOf(frame: number, sample: number): number {
    return this.startNs[frame] + (sample - this.frames.firstSample[frame]) * this.sampleNs;
  }

  /** The sample nearest an instant, if a frame covers it. */
  sampleNear(instantNs: number): { sample: number; atNs: number } | undefined {
    const span = { fromNs: instantNs - this.sampleNs / 2, toNs: instantNs + this.sampleNs / 2 };
    const [first, end] = this.framesIn(span);
    for (let frame = first; frame < end; frame++) {
      const [sample, after] = this.samplesIn(frame, span.fromNs, span.toNs);
      if (sample < after) return { sample, atNs: this.instantOf(frame, sample) };
    }
    return undefined;
  }

  /** For each of `width` columns, the extent of the samples in it. */
  peaks(span: Span, width: number): Extents {
    return this.#extents(pyramidOf(this.audio.samples), span, width, 1);
  }

  /** For each column, the extent of a value that each frame has. */
  ofFrames(values: Pyramid, span: Span, width: number): Extents {
    const [first, end] = this.framesIn(span);
    const [extents, grain] = [emptyExtents(width), grainUnder((end - first) / width / SLIVERS_A_COLUMN)];
    for (const { column, fromFrame, toFrame } of this.#runs(span, width))
      values.widen(extents, column, fromFrame, toFrame, toFrame - fromFrame > grain ? grain : 1);
    return extents;
  }

  /** In a wide view a column takes in a sliver of its neighbours, and so reads only the pyramid's small upper tiers. */
  #extents(values: Pyramid, span: Span, width: number, samplesEach: number): Extents {
    const extents = emptyExtents(width);
    const grain = grainUnder(lengthNs(span) / this.sampleNs / samplesEach / width / SLIVERS_A_COLUMN);
    for (const { column, fromSample, toSample } of this.#runs(span, width))
      values.widen(extents, column, Math.floor(fromSample / samplesEach), Math.ceil(toSample / samplesEach), grain);
    return extents;
  }

  /** The trailing level that the analysis compares with its thresholds. */
  levelDbovAt(sample: number, windowMs = WINDOW_MS): number {
    const window = samplesIn(windowMs, this.audio.sampleRateHz);
    return dbovOfPower(energyOf(this.audio.samples, sample + 1 - window, sample + 1) / window);
  }

  /** Finds the levels that a wide view needs, for `count` more samples. It gives them once it has read all the audio. */
  readLevels(count = Infinity): Pyramid | undefined {
    const { samples, sampleRateHz } = this.audio;
    const window = samplesIn(WINDOW_MS, sampleRateHz);
    const read = once(levelsOf, samples, () => ({
      levels: new Int16Array(Math.ceil(samples.length / window)),
      done: 0,
    }));
    const { levels } = read;
    const end = Math.min(levels.length, read.done + Math.ceil(count / window));
    for (let at = read.done; at < end; at++) levels[at] = this.levelDbovAt((at + 1) * window - 1) * LEVEL_STEPS_PER_DB;
    read.done = end;
    return end === levels.length ? pyramidOf(levels) : undefined;
  }

  /** For each column, the highest level in it, in steps. One with no sample is far under silence. */
  levels(span: Span, width: number): Int16Array {
    const window = samplesIn(WINDOW_MS, this.audio.sampleRateHz);
    const wide = lengthNs(span) / width > 2 * window * this.sampleNs && this.readLevels();
    if (wide) return this.#extents(wide, span, width, window).highs;
    const { highs } = emptyExtents(width);
    for (const { column, fromSample, toSample } of this.#runs(span, width)) {
      let energy = 0;
      for (let end = toSample; end > fromSample; end -= window)
        energy = Math.max(energy, energyOf(this.audio.samples, end - window, end));
      if (fromSample < toSample)
        highs[column] = Math.max(highs[column], dbovOfPower(energy / window) * LEVEL_STEPS_PER_DB);
    }
    return highs;
  }

  #runs(span: Span, width: number): readonly Run[] {
    if (this.#lastView?.span !== span || this.#lastView.width !== width)
      this.#lastView = { span, width, runs: this.#findRuns(span, width) };
    return this.#lastView.runs;
  }

  #findRuns(span: Span, width: number): Run[] {
    const { fromNs } = span;
    const { firstSample, sampleCount } = this.frames;
    const columnNs = lengthNs(span) / width;
    const runs: Run[] = [];
    function add(column: number, fromSample: number, toSample: number, fromFrame: number, toFrame: number): void {
      const last = runs.at(-1);
      if (last?.column !== column || last.toSample !== fromSample)
        runs.push({ column, fromSample, toSample, fromFrame, toFrame });
      else {
        last.toSample = toSample;
        last.toFrame = toFrame;
      }
    }
    const [first, end] = this.framesIn(span);
    for (let frame = first; frame < end;) {
      const column = Math.max(0, Math.floor((this.startNs[frame] - fromNs) / columnNs));
      // All the frames that lie inside one column are taken in one step.
      const inside = column < width && this.#earliestFromNs[frame] >= fromNs + column * columnNs;
      const next = inside ? firstOver(this.#latestEndNs, fromNs + (column + 1) * columnNs, frame) : frame;
      if (next > frame) add(column, firstSample[frame], firstSample[next - 1] + sampleCount[next - 1], frame, next);
      else {
        const last = Math.min(width - 1, Math.floor((this.endNs(frame) - fromNs) / columnNs));
        for (let each = column, from = this.#sampleFrom(frame, fromNs); each <= last; each++) {
          const to = this.#sampleFrom(frame, fromNs + (each + 1) * columnNs);
          if (from < to) add(each, from, to, frame, frame + 1);
          from = to;
        }
      }
      frame = Math.max(next, frame + 1);
    }
    return runs;
  }
}
