import { Envelope } from '../analysis/envelope.ts';
import { dbovOfPower, powerOfDbov } from '../analysis/levels.ts';
import { lostSamplesIn } from '../analysis/packets.ts';
import { roughSoundsIn } from '../analysis/sounds.ts';
import { stampOf } from '../analysis/timeline.ts';
import { tidy } from '../statistics.ts';
import { durationMs, NS_PER_MS } from '../time.ts';
import type { StreamFindings } from './findings-schema.ts';
import type { Frames, Track } from './track.ts';

const MOST_LISTED = 100;
/** RFC 3550 §6.4.1 */
const JITTER_GAIN = 1 / 16;
/** A slip is judged by the least transit over this many packets before it, and after it. */
const SLIP_FRAMES = 50;
const LEAST_SLIP_MS = 15;
const LEAST_BURST_MS = 60;
/** Natural speech fades over tens of milliseconds. Speech that is this loud at its very end was cut. */
const CUT_LEVEL_DBOV = -27;
const CUT_EDGE_MS = 10;
const CUT_SILENCE_MS = 300;
const CUT_SILENCE_DBOV = -50;
const CUT_SOUND = { levelDbov: -35, sustainMs: CUT_EDGE_MS };

const known = new WeakMap<Track, StreamFindings | undefined>();

/** Undefined for a track that did not come in packets. No setting bears on them, so each track's are found once. */
export function streamFindings(track: Track): StreamFindings | undefined {
  if (!known.has(track)) known.set(track, findingsIn(track));
  return known.get(track);
}

function findingsIn(track: Track): StreamFindings | undefined {
  const { stampNs, lostBefore, segment } = track.frames;
  const packets = stampNs.length;
  if (packets < 2) return undefined;
  const transitMs = transitOf(track);
  let lost = 0;
  let longestLoss = 0;
  let reordered = 0;
  let jitterMs = 0;
  let jitterSumMs = 0;
  let worstJitterMs = 0;
  let earliestLaterNs = Number.POSITIVE_INFINITY;
  for (let frame = 0; frame < packets; frame++) {
    lost += lostBefore[frame];
    longestLoss = Math.max(longestLoss, lostBefore[frame]);
    if (frame > 0 && segment[frame] === segment[frame - 1])
      jitterMs += (Math.abs(transitMs[frame] - transitMs[frame - 1]) - jitterMs) * JITTER_GAIN;
    jitterSumMs += jitterMs;
    worstJitterMs = Math.max(worstJitterMs, jitterMs);
    // From the other end: a packet is reordered if one that was sent after it came before it (RFC 4737).
    const fromEndNs = stampNs[packets - 1 - frame];
    if (fromEndNs > earliestLaterNs) reordered++;
    else earliestLaterNs = fromEndNs;
  }
  return {
    packets,
    lost,
    longest_loss: longestLoss,
    reordered,
    jitter_ms: { mean: tidy(jitterSumMs / packets), max: tidy(worstJitterMs) },
    least_buffer_ms: tidy(leastBufferMs(track)),
    clock_breaks: segment[packets - 1] - segment[0] - (track.slipped?.length ?? 0),
    slips: slips(track, transitMs).slice(0, MOST_LISTED),
    bursts: bursts(track.frames, transitMs).slice(0, MOST_LISTED),
    cut_offs: cutOffs(track).slice(0, MOST_LISTED),
  };
}

/** Arrival less the place on the track. */
function transitOf({ frames, sampleRateHz }: Track): Float64Array {
  const transitMs = new Float64Array(frames.stampNs.length);
  for (let frame = 0; frame < transitMs.length; frame++)
    transitMs[frame] = frames.stampNs[frame] / NS_PER_MS - durationMs(frames.firstSample[frame], sampleRateHz);
  return transitMs;
}

/** How much later than the frame before it a frame's anchor is. */
function anchorStepMs({ frames, sampleRateHz }: Track, frame: number): number {
  const { dueNs, sampleCount } = frames;
  return (dueNs[frame] - dueNs[frame - 1]) / NS_PER_MS - durationMs(sampleCount[frame - 1], sampleRateHz);
}

/** A new anchor after a slip is a gap to the listener, so a buffer with none must hold the slips as well. */
function leastBufferMs(track: Track): number {
  const { stampNs, dueNs, segment } = track.frames;
  const slipped = new Set(track.slipped);
  let behindMs = 0;
  let worstMs = 0;
  for (let frame = 0; frame < stampNs.length; frame++) {
    if (frame > 0 && segment[frame] !== segment[frame - 1])
      behindMs = slipped.has(frame) ? behindMs + anchorStepMs(track, frame) : 0;
    worstMs = Math.max(worstMs, behindMs + (stampNs[frame] - dueNs[frame]) / NS_PER_MS);
  }
  return worstMs;
}

/** The large ones took a new anchor. The small ones show as a step in transit. */
function slips(track: Track, transitMs: Float64Array): StreamFindings['slips'] {
  const { stampNs, dueNs, segment } = track.frames;
  const found = (track.slipped ?? []).map((frame) => ({
    at_ns: Math.round(stampNs[frame]),
    by_ms: tidy(anchorStepMs(track, frame)),
  }));
  for (let frame = SLIP_FRAMES; frame + SLIP_FRAMES <= transitMs.length; frame++) {
    const stepped = transitMs[frame] - transitMs[frame - 1] >= LEAST_SLIP_MS;
    if (!stepped || segment[frame - SLIP_FRAMES] !== segment[frame + SLIP_FRAMES - 1]) continue;
    const [before, after] = [frame - SLIP_FRAMES, frame].map((from) => transitMs.subarray(from, from + SLIP_FRAMES));
    const [leastBefore, leastAfter] = [Math.min(...before), Math.min(...after)];
    const byMs = leastAfter - leastBefore;
    // Jitter moves the least transit too, and a sender that pauses after a burst only falls back into step.
    const steady = Math.max(...before) - leastBefore < byMs;
    if (byMs < LEAST_SLIP_MS || !steady || stampNs[frame] < dueNs[frame]) continue;
    found.push({ at_ns: Math.round(stampNs[frame]), by_ms: tidy(byMs) });
    frame += SLIP_FRAMES;
  }
  return found.sort((one, other) => one.at_ns - other.at_ns);
}

function bursts({ stampNs, dueNs }: Frames, transitMs: Float64Array): StreamFindings['bursts'] {
  const found: StreamFindings['bursts'] = [];
  let first = 0;
  for (let frame = 1; frame <= transitMs.length; frame++) {
    if (transitMs[frame] < transitMs[frame - 1] - 1) continue;
    const aheadMs = Math.min(
      transitMs[first] - transitMs[frame - 1],
      (dueNs[frame - 1] - stampNs[frame - 1]) / NS_PER_MS,
    );
    if (aheadMs >= LEAST_BURST_MS) found.push({ at_ns: Math.round(stampNs[first]), ahead_ms: tidy(aheadMs) });
    first = frame;
  }
  return found;
}

function cutOffs(track: Track): StreamFindings['cut_offs'] {
  const envelope = Envelope.of(track);
  const [edge, silence] = [CUT_EDGE_MS, CUT_SILENCE_MS].map((ms) => envelope.samplesIn(ms));
  const loud = roughSoundsIn(envelope, { from: 0, to: track.samples.length }, CUT_SOUND);
  return loud.flatMap(({ to }, index) => {
    const after = { from: to + envelope.window, to: to + silence };
    if (after.to > (loud[index + 1]?.from ?? track.samples.length)) return [];
    const stoppedDead = envelope.power(after.from, after.from + edge) < powerOfDbov(CUT_SILENCE_DBOV);
    const levelDbov = dbovOfPower(envelope.power(to - edge, to));
    const wasLost = lostSamplesIn(track.frames, { from: to - edge, to: after.to }) > 0;
    return stoppedDead && levelDbov >= CUT_LEVEL_DBOV && !wasLost
      ? { at_ns: Math.round(stampOf(track, to - 1)), level_dbov: tidy(levelDbov) }
      : [];
  });
}
