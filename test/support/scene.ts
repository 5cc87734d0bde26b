// Calls made of known sounds at known samples, so that an analysis can be held against the exact truth.
import { type Audio, FULL_SCALE, toSample } from '../../engine/audio/audio.ts';
import type { CallTracks, ScriptedTurn, Track } from '../../engine/capture/track.ts';
import { normal, seededRandom } from '../../engine/random.ts';
import { builtInEntries, loadBuiltIn } from '../../engine/stimuli/built-in.ts';
import { samplesAt } from '../../engine/stimuli/stimulus.ts';
import { NS_PER_MS, NS_PER_S, type Ns, samplesIn } from '../../engine/time.ts';

export function amplitudeOf(levelDbov: number): number {
  return FULL_SCALE * 10 ** (levelDbov / 20);
}

/** A built-in sound. Each starts and ends on a sample of speech. */
export function speech(id: string, sampleRateHz = 8000): Promise<Int16Array> {
  const entry = builtInEntries().find((each) => each.id === id);
  if (!entry) throw new Error(`No built-in sound is called ${id}.`);
  return samplesAt(loadBuiltIn(entry), sampleRateHz);
}

/** A stand-in for speech whose every sample is loud, so that its edges are beyond doubt. No two seeds are alike. */
export function burst(durationMs: number, seed: number, levelDbov = -20, sampleRateHz = 8000): Int16Array {
  const random = seededRandom(seed);
  const amplitude = amplitudeOf(levelDbov);
  return new Int16Array(samplesIn(durationMs, sampleRateHz)).map(() => (random() < 0.5 ? amplitude : -amplitude));
}

export function tones(durationMs: number, frequenciesHz: readonly number[], levelDbov: number): Int16Array {
  const amplitude = amplitudeOf(levelDbov) * Math.sqrt(2 / frequenciesHz.length);
  return new Int16Array(samplesIn(durationMs, 8000)).map((_, index) =>
    frequenciesHz.reduce((sum, hz) => sum + amplitude * Math.sin((2 * Math.PI * hz * index) / 8000), 0),
  );
}

/** How a line travels. Frames count from 0. */
export interface Channel {
  readonly delayMs?: (frame: number) => number;
  readonly lost?: (frame: number) => boolean;
  /** Frames of silence are not sent. */
  readonly dtx?: boolean;
}

/** One side of a call. Its sample 0 is at instant 0. */
export class Side implements Audio {
  readonly sampleRateHz: number;
  readonly samples: Int16Array;

  constructor(durationMs: number, sampleRateHz = 8000) {
    this.sampleRateHz = sampleRateHz;
    this.samples = new Int16Array(samplesIn(durationMs, sampleRateHz));
  }

  /** Mixes a sound in, and returns the instant of its last sample. */
  add(atMs: number, sound: ArrayLike<number>, gainDb = 0): number {
    const at = samplesIn(atMs, this.sampleRateHz);
    const gain = 10 ** (gainDb / 20);
    for (let index = 0; index < sound.length && at + index < this.samples.length; index++) {
      this.samples[at + index] = toSample(this.samples[at + index] + gain * sound[index]);
    }
    return ((at + sound.length - 1) * 1000) / this.sampleRateHz;
  }

  /** Mixes Gaussian noise in, from an instant to the end. */
  addNoise(levelDbov: number, seed: number, fromMs = 0): void {
    const random = seededRandom(seed);
    const amplitude = amplitudeOf(levelDbov);
    this.add(
      fromMs,
      new Float32Array(this.samples.length).map(() => amplitude * normal(random)),
    );
  }

  /** As 20 ms packets. */
  sent({ delayMs = () => 0, lost = () => false, dtx = false }: Channel = {}): Track {
    const length = samplesIn(20, this.sampleRateHz);
    const samples = this.samples.slice();
    const kept: { frame: number; lostBefore: number }[] = [];
    for (let frame = 0, lostBefore = 0; (frame + 1) * length <= samples.length; frame++) {
      const payload = samples.subarray(frame * length, (frame + 1) * length);
      if (dtx && !payload.some(Boolean)) continue;
      const isLost = lost(frame);
      if (isLost) payload.fill(0);
      else kept.push({ frame, lostBefore });
      lostBefore = isLost ? lostBefore + 1 : 0;
    }
    const dueNs = Float64Array.from(kept, ({ frame }) => (frame * length * NS_PER_S) / this.sampleRateHz);
    const frames = {
      firstSample: Int32Array.from(kept, ({ frame }) => frame * length),
      sampleCount: new Int32Array(kept.length).fill(length),
      stampNs: dueNs.map((ns, index) => ns + delayMs(kept[index].frame) * NS_PER_MS),
      kernelNs: dueNs.map(() => Number.NaN),
      dueNs,
      lostBefore: Int32Array.from(kept, ({ lostBefore }) => lostBefore),
      segment: new Int32Array(kept.length),
    };
    return { sampleRateHz: this.sampleRateHz, samples, frames };
  }
}

/** Someone else's call, whose turns must be found. */
export function capturedCall(caller: Track, agent: Track, more: Partial<CallTracks> = {}): CallTracks {
  const line = { playedOut: false, codec: 'L16', framePeriodMs: 20, codecDelayMs: 0 };
  return { call: 1, caller, agent, ...line, signals: [], ...more };
}

/** A call of our own, with each question's first and last instant. Each turn lasts until the next, or the end. */
export function liveCall(
  caller: Track,
  agent: Track,
  questionsMs: readonly (readonly [startMs: number, t0Ms: number])[],
  more: Partial<CallTracks> = {},
): CallTracks {
  const lastMs = (caller.samples.length * 1000) / caller.sampleRateHz;
  const turns = questionsMs.map(
    ([startMs, t0Ms], index): ScriptedTurn => ({
      turn: index + 1,
      stimulusId: 'question',
      startSample: samplesIn(startMs, caller.sampleRateHz),
      commandSample: samplesIn(startMs, caller.sampleRateHz),
      speechEndSample: samplesIn(t0Ms, caller.sampleRateHz),
      endNs: ((questionsMs[index + 1]?.[0] ?? lastMs) * NS_PER_MS) as Ns,
    }),
  );
  return capturedCall(caller, agent, { script: { turns, unspoken: [], greetingEndNs: undefined }, ...more });
}
