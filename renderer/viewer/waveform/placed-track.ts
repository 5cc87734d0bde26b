// A track laid out in time. Each frame sits at its own instant, so jitter shows as gaps and overlaps, and the
// distance between two samples on screen is the time between them.
import { WINDOW_MS } from '../../../engine/analysis/envelope.ts';
import { dbovOfPower, energyOf, SILENCE_DBOV } from '../../../engine/analysis/levels.ts';
import { firstIndexWhere, frameEnd } from '../../../engine/analysis/timeline.ts';
import type { Audio } from '../../../engine/audio/audio.ts';
import type { Frames } from '../../../engine/capture/track.ts';
import { NS_PER_S, samplesIn } from '../../../engine/time.ts';
import { type Extent, emptyExtent, Pyramid } from './pyramid.ts';
import { lengthNs, type Span } from './span.ts';

const LEVEL_STEPS_PER_DB = 100;

const peaksOf = new WeakMap<Int16Array, Pyramid>();
const levelsOf = new WeakMap<Int16Array, Pyramid>();

function once(cache: WeakMap<Int16Array, Pyramid>, samples: Int16Array, values: () => Int16Array): Pyramid {
  const pyramid = cache.get(samples) ?? new Pyramid(values());
  cache.set(samples, pyramid);
  return pyramid;
}

type Widen = (extent: Extent, fromSample: number, toSample: number) => void;

export class PlacedTrack {
  readonly audio: Audio;
  readonly frames: Pick<Frames, 'firstSample' | 'sampleCount'>;
  readonly startNs: Float64Array;
  readonly sampleNs: number;
  // Frames can arrive out of order. These two columns never fall, so they can be searched.
  readonly #earliestFromNs: Float64Array;
  readonly #latestEndNs: Float64Array;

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
    const count = this.startNs.length;
    return [
      firstIndexWhere(count, (frame) => this.#latestEndNs[frame] > fromNs),
      firstIndexWhere(count, (frame) => this.#earliestFromNs[frame] > toNs),
    ];
  }

  /** The samples of a frame that lie in the span, from the first up to the second. */
  samplesIn(frame: number, fromNs: number, toNs: number): [number, number] {
    const first = this.frames.firstSample[frame];
    const at = (ns: number): number =>
      first +
      Math.max(0, Math.min(this.frames.sampleCount[frame], Math.ceil((ns - this.startNs[frame]) / this.sampleNs)));
    return [at(fromNs), at(toNs)];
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
  peaks(span: Span, width: number): Extent[] {
    const { samples } = this.audio;
    const pyramid = once(peaksOf, samples, () => samples);
    return this.#columns(span, width, (extent, from, to) => pyramid.widen(extent, from, to));
  }

  /** The trailing level that the analysis compares with its thresholds. */
  levelDbovAt(sample: number, windowMs = WINDOW_MS): number {
    const window = samplesIn(windowMs, this.audio.sampleRateHz);
    return dbovOfPower(energyOf(this.audio.samples, sample + 1 - window, sample + 1) / window);
  }

  /** For each column, the highest level in it; -Infinity where it has no sample. */
  levelsDbov(span: Span, width: number): number[] {
    const window = samplesIn(WINDOW_MS, this.audio.sampleRateHz);
    const { samples } = this.audio;
    const levels = (): Int16Array =>
      new Int16Array(Math.ceil(samples.length / window)).map(
        (_, index) => this.levelDbovAt((index + 1) * window - 1) * LEVEL_STEPS_PER_DB,
      );
    const coarse = lengthNs(span) / width > 2 * window * this.sampleNs ? once(levelsOf, samples, levels) : undefined;
    const columns = this.#columns(span, width, (extent, from, to) => {
      if (coarse) return coarse.widen(extent, Math.floor(from / window), Math.ceil(to / window));
      for (let sample = to - 1; sample >= from; sample -= window) {
        extent.high = Math.max(
          extent.high,
          SILENCE_DBOV * LEVEL_STEPS_PER_DB,
          this.levelDbovAt(sample) * LEVEL_STEPS_PER_DB,
        );
      }
    });
    return columns.map(({ high }) => high / LEVEL_STEPS_PER_DB);
  }

  #columns(span: Span, width: number, widen: Widen): Extent[] {
    const columns = Array.from({ length: width }, emptyExtent);
    const columnNs = lengthNs(span) / width;
    const edgeNs = (column: number): number => span.fromNs + column * columnNs;
    const columnOf = (ns: number): number => Math.floor((ns - span.fromNs) / columnNs);
    const [first, end] = this.framesIn(span);
    for (let frame = first; frame < end; ) {
      const column = Math.max(0, columnOf(this.startNs[frame]));
      // All the frames that end inside one column are one question to the pyramid.
      const inside = this.#earliestFromNs[frame] >= edgeNs(column) && column < width;
      const limitNs = edgeNs(column + 1);
      const whole = inside ? firstIndexWhere(end - frame, (next) => this.#latestEndNs[frame + next] > limitNs) : 0;
      if (whole > 0) {
        widen(columns[column], this.frames.firstSample[frame], frameEnd(this.frames as Frames, frame + whole - 1));
        frame += whole;
        continue;
      }
      for (let each = column, last = Math.min(width - 1, columnOf(this.endNs(frame))); each <= last; each++) {
        const [from, to] = this.samplesIn(frame, edgeNs(each), edgeNs(each + 1));
        if (from < to) widen(columns[each], from, to);
      }
      frame++;
    }
    return columns;
  }
}
