// Whether the two sides of someone else's call really hold one voice each.
import { levelDbov } from '../../analysis/levels.ts';
import { frameEnd } from '../../analysis/timeline.ts';
import { samplesIn } from '../../time.ts';
import type { Track } from '../track.ts';

const FRAME_MS = 20;
const LEAST_SPEECH_DBOV = -60;
/** Speech rises at least this far over its pauses. Hum and hiss do not. */
const LEAST_RANGE_DB = 8;
/** Even loud crosstalk leaves two voices far less alike than this. */
const SAME_MIX_CORRELATION = 0.9;
const MOST_COMPARED = 500_000;

export function holdsSpeech(samples: Int16Array, sampleRateHz: number): boolean {
  const frame = samplesIn(FRAME_MS, sampleRateHz);
  let [quietest, loudest] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (let at = 0; at + frame <= samples.length; at += frame) {
    const level = levelDbov(samples, at, at + frame);
    quietest = Math.min(quietest, level);
    loudest = Math.max(loudest, level);
    if (loudest >= LEAST_SPEECH_DBOV && loudest - quietest >= LEAST_RANGE_DB) return true;
  }
  return false;
}

/** Each run of packets is judged by itself, since a hole between two steady tones makes no speech of them. */
export function streamHoldsSpeech({ samples, sampleRateHz, frames }: Track): boolean {
  const { firstSample, segment } = frames;
  for (let first = 0, frame = 0; frame < segment.length; frame++) {
    if (segment[frame + 1] === segment[first]) continue;
    if (holdsSpeech(samples.subarray(firstSample[first], frameEnd(frames, frame)), sampleRateHz)) return true;
    first = frame + 1;
  }
  return false;
}

/** At any gain or polarity. It compares the changes from sample to sample, so a shared hum or offset does not count. */
export function isSameMix(left: Int16Array, right: Int16Array): boolean {
  const length = Math.min(left.length, right.length);
  const step = Math.ceil(length / MOST_COMPARED);
  let [product, leftEnergy, rightEnergy] = [0, 0, 0];
  for (let at = 1; at < length; at += step) {
    const one = left[at] - left[at - 1];
    const other = right[at] - right[at - 1];
    product += one * other;
    leftEnergy += one * one;
    rightEnergy += other * other;
  }
  return Math.abs(product) > SAME_MIX_CORRELATION * Math.sqrt(leftEnergy * rightEnergy);
}
