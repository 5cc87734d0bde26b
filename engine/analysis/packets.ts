// What the frames say, apart from their sound: pacing, loss and lateness.
import type { Frames, Track } from '../capture/track.ts';
import { durationMs, NS_PER_MS, type Ns } from '../time.ts';
import { type Span, within } from './spans.ts';
import { firstIndexWhere, frameAt, frameEnd } from './timeline.ts';

const WORD_MS = 200;

/** The indices of the frames that carry any of a span's samples. */
export function framesIn(frames: Frames, { from, to }: Span): Span {
  const count = frames.firstSample.length;
  return {
    from: firstIndexWhere(count, (frame) => frameEnd(frames, frame) > from),
    to: firstIndexWhere(count, (frame) => frames.firstSample[frame] >= to),
  };
}

/** The parts of a span that frames carry. */
export function carriedParts(frames: Frames, span: Span): Span[] {
  const parts: Span[] = [];
  const { from, to } = framesIn(frames, span);
  for (let first = from, frame = from; frame < to; frame++) {
    if (frame + 1 < to && frames.firstSample[frame + 1] === frameEnd(frames, frame)) continue;
    parts.push({ from: frames.firstSample[first], to: frameEnd(frames, frame) });
    first = frame + 1;
  }
  return within(parts, span);
}

/** How many samples of the hole before a frame went with lost packets. The rest is the sender's own silence. */
export function lostSamplesBefore(frames: Frames, frame: number): number {
  if (frame === 0 || frames.lostBefore[frame] === 0) return 0;
  const length = Math.max(frames.sampleCount[frame - 1], frames.sampleCount[frame]);
  return Math.min(frames.firstSample[frame] - frameEnd(frames, frame - 1), frames.lostBefore[frame] * length);
}

/** The lost samples in the holes that end inside a span, or at its end. */
export function lostSamplesIn(frames: Frames, { from, to }: Span): number {
  let lost = 0;
  for (let frame = frameAt(frames, from) + 1; frames.firstSample[frame] <= to; frame++) {
    lost += lostSamplesBefore(frames, frame);
  }
  return lost;
}

/** Whether one run of lost packets, of those that end inside a span or at its end, is long enough to hide a word. */
export function hidesAWord({ frames, sampleRateHz }: Track, { from, to }: Span): boolean {
  for (let frame = frameAt(frames, from) + 1; frames.firstSample[frame] <= to; frame++) {
    if (durationMs(lostSamplesBefore(frames, frame), sampleRateHz) >= WORD_MS) return true;
  }
  return false;
}

/** How far the worst of the caller's packets left off the grid, from a sample on to the last one due by an instant. */
export function pacingDeviationMs({ frames, sampleRateHz }: Track, fromSample: number, untilNs: Ns): number {
  const { stampNs, dueNs, segment, firstSample } = frames;
  const first = frameAt(frames, fromSample);
  let worstNs = 0;
  for (let frame = first; frame < stampNs.length; frame++) {
    // A new anchor inside the stretch must not hide the stall that caused it.
    const gridNs =
      frame > first && segment[frame] !== segment[frame - 1]
        ? dueNs[frame - 1] + durationMs(firstSample[frame] - firstSample[frame - 1], sampleRateHz) * NS_PER_MS
        : dueNs[frame];
    if (Math.min(gridNs, stampNs[frame]) > untilNs) break;
    worstNs = Math.max(worstNs, Math.abs(stampNs[frame] - gridNs));
  }
  return worstNs / NS_PER_MS;
}

export interface Reception {
  readonly lossShare: number;
  readonly lateShare: number;
  readonly timelineBroke: boolean;
}

/** Loss comes from sequence numbers, so silence suppression is none. */
export function receptionIn(frames: Frames, span: Span, depthMs: number): Reception {
  const { from, to } = framesIn(frames, span);
  let lost = 0;
  let late = 0;
  for (let frame = from; frame < to; frame++) {
    lost += frames.lostBefore[frame];
    if (frames.stampNs[frame] > frames.dueNs[frame] + depthMs * NS_PER_MS) late++;
  }
  const received = Math.max(1, to - from);
  return {
    lossShare: lost / (lost + received),
    lateShare: late / received,
    timelineBroke: to > from && frames.segment[to - 1] !== frames.segment[Math.max(0, from - 1)],
  };
}
