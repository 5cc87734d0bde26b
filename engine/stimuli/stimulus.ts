import type { Audio } from '../audio/audio.ts';
import { resample } from '../audio/resample.ts';
import type { StimulusRecord } from './record.ts';

export interface Stimulus {
  readonly record: StimulusRecord;
  readonly audio: Audio;
  /** The file as it was given, which a run keeps. */
  readonly bytes: Uint8Array;
}

const resampled = new WeakMap<Audio, Map<number, Promise<Int16Array>>>();

/** A stimulus at a line's rate. Every call shares the samples, so they must not be changed. */
export function samplesAt({ audio }: Stimulus, sampleRateHz: number): Promise<Int16Array> {
  const byRate = resampled.getOrInsertComputed(audio, () => new Map());
  return byRate.getOrInsertComputed(sampleRateHz, async () => (await resample(audio, sampleRateHz)).samples);
}
