// Between a track's samples and the instants at which they were sent, arrived or would play.
import type { Frames, Track } from '../capture/track.ts';
import { afterMs, afterSamples, NS_PER_S, type Ns } from '../time.ts';

/** The first index under `count` that passes a test which, once true, stays true; `count` if there is none. */
export function firstIndexWhere(count: number, passes: (index: number) => boolean): number {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The frame that carries a sample, or the last one before it; the first frame for a sample before them all. */
export function frameAt({ firstSample }: Frames, sample: number): number {
  return Math.max(0, firstIndexWhere(firstSample.length, (frame) => firstSample[frame] > sample) - 1);
}

/** One past a frame's last sample. */
export function frameEnd(frames: Frames, frame: number): number {
  return frames.firstSample[frame] + frames.sampleCount[frame];
}

function instantOf(track: Track, sample: number, frameNs: (frame: number) => number): Ns {
  if (track.frames.firstSample.length === 0) return afterSamples(0 as Ns, sample, track.sampleRateHz);
  const frame = frameAt(track.frames, sample);
  return afterSamples(frameNs(frame) as Ns, sample - track.frames.firstSample[frame], track.sampleRateHz);
}

/** When a sample left (on the caller's track) or arrived (on the agent's): its frame's stamp plus its offset. */
export function stampOf(track: Track, sample: number): Ns {
  return instantOf(track, sample, (frame) => track.frames.stampNs[frame]);
}

/** Where the sender's own clock puts a sample, free of the network's jitter. */
export function dueOf(track: Track, sample: number): Ns {
  return instantOf(track, sample, (frame) => track.frames.dueNs[frame]);
}

export function framePlayoutNs({ dueNs, stampNs }: Frames, frame: number, depthMs: number): number {
  return Math.max(afterMs(dueNs[frame] as Ns, depthMs), stampNs[frame]);
}

/** When a de-jitter buffer of this depth would release a sample. None plays before it arrives. */
export function playoutOf(track: Track, sample: number, depthMs: number): Ns {
  return instantOf(track, sample, (frame) => framePlayoutNs(track.frames, frame, depthMs));
}

function sampleAt(track: Track, instant: Ns, frameNs: (frame: number) => number): number {
  const { firstSample } = track.frames;
  const samplesAfter = (ns: number): number => Math.round(((instant - ns) * track.sampleRateHz) / NS_PER_S);
  if (firstSample.length === 0) return samplesAfter(0);
  const frame = Math.max(0, firstIndexWhere(firstSample.length, (each) => frameNs(each) > instant) - 1);
  const sample = firstSample[frame] + samplesAfter(frameNs(frame));
  return frame + 1 < firstSample.length ? Math.min(sample, firstSample[frame + 1]) : sample;
}

/**
 * The sample that was leaving or arriving at an instant. It lies outside the track for an instant outside it, and
 * among reordered packets it is right to within the reordering.
 */
export function sampleStampedAt(track: Track, instant: Ns): number {
  return sampleAt(track, instant, (frame) => track.frames.stampNs[frame]);
}

/** The sample that the sender's own clock puts at an instant. */
export function sampleDueAt(track: Track, instant: Ns): number {
  return sampleAt(track, instant, (frame) => track.frames.dueNs[frame]);
}
