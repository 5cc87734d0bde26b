// Whether the two sides of someone else's call really hold one voice each.
import { dot } from '../../analysis/echo-search.ts';
import { Envelope } from '../../analysis/envelope.ts';
import { levelDbov } from '../../analysis/levels.ts';
import { frameEnd } from '../../analysis/timeline.ts';
import type { Audio } from '../../audio/audio.ts';
import { NS_PER_MS, samplesIn } from '../../time.ts';
import type { Track } from '../track.ts';

const FRAME_MS = 20;
const LEAST_SPEECH_DBOV = -60;
/** Speech rises at least this far over its pauses. Hum and hiss do not. */
const LEAST_RANGE_DB = 8;
/** Even loud crosstalk leaves two voices far less alike than this. */
const SAME_MIX_CORRELATION = 0.9;
const MOST_COMPARED = 500_000;
const MOST_IN_A_CLUMP = 10;
const RHYTHM_MS = 60_000;
/** Frames of 20 ms. */
const RHYTHM_FRAME_WINDOWS = 4;
const MOST_LAG_FRAMES = 25;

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

/** A caller cannot send ahead of real time, so stamps in long clumps were rounded, or made up by a converter. */
export function isStampedInRealTime({ frames: { stampNs } }: Track): boolean {
  let apart = 1;
  for (let frame = 1; frame < stampNs.length; frame++) if (stampNs[frame] - stampNs[frame - 1] > NS_PER_MS) apart++;
  return apart * MOST_IN_A_CLUMP >= stampNs.length;
}

/** Whether two sides rise and fall together, with one up to half a second behind the other. */
function shareOneRhythm(one: Audio, other: Audio): boolean {
  const [ours, theirs] = [one, other].map((side) => {
    const samples = side.samples.subarray(0, samplesIn(RHYTHM_MS, side.sampleRateHz));
    const amplitudes = Float64Array.from(
      Envelope.of({ ...side, samples }).framePowers(RHYTHM_FRAME_WINDOWS).powers,
      Math.sqrt,
    );
    const mean = amplitudes.reduce((sum, each) => sum + each, 0) / amplitudes.length;
    return amplitudes.map((each) => each - mean);
  });
  const least = SAME_MIX_CORRELATION * Math.sqrt(dot(ours, ours) * dot(theirs, theirs));
  for (let lag = 0; lag < Math.min(MOST_LAG_FRAMES, ours.length); lag++) {
    if (Math.max(dot(ours.subarray(lag), theirs), dot(theirs.subarray(lag), ours)) > least) return true;
  }
  return false;
}

/** At any gain or polarity. It compares the changes from sample to sample, so a shared hum or offset does not count. */
function shareOneWave(left: Int16Array, right: Int16Array): boolean {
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

/** Of two sides of one rate and length. */
export function isSameMix(one: Audio, other: Audio): boolean {
  return shareOneWave(one.samples, other.samples) || shareOneRhythm(one, other);
}
