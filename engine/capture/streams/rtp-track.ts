// One direction's RTP packets become a Track, by the same steps for Turnscope's own captures and for anyone else's.
import type { Codec, Decoder } from '../../audio/codecs.ts';
import { resample } from '../../audio/resample.ts';
import { InputError } from '../../errors.ts';
import { NS_PER_MS, NS_PER_S } from '../../time.ts';
import type { Frames, Track } from '../track.ts';
import { inSendingOrder, type Ordered } from './order.ts';
import type { Packets } from './packets.ts';
import { heardTiming } from './playout.ts';
import { ownTiming, type Timing } from './sender-clock.ts';

const LONGEST_CALL_HOURS = 24;

export interface RtpTrack {
  readonly track: Track;
  /** The length that most packets have, or 0 if there are none. */
  readonly framePeriodMs: number;
  codecAt(frame: number): Codec;
}

/** The rate that holds every codec of a call. */
export function commonRateHz(codecs: readonly Codec[]): number {
  return Math.max(8000, ...codecs.map(({ sampleRateHz }) => sampleRateHz));
}

/** Such as `PCMU`, or `PCMU+opus` for a call that used both. */
export function codecLabel(codecs: readonly Codec[]): string {
  return [...new Set(codecs.map(({ sdpName }) => sdpName))].sort().join('+');
}

/** `sender` is `own` for what Turnscope sent in a live call. */
export async function rtpTrack(packets: Packets, sender: 'own' | 'other', sampleRateHz: number): Promise<RtpTrack> {
  const ordered = inSendingOrder(packets);
  const order = ordered.packets;
  const timing = (sender === 'own' ? ownTiming : heardTiming)(packets, ordered);
  const frames = placeFrames(packets, ordered, timing, sampleRateHz);
  const samples = new Int16Array(
    order.length && frames.firstSample[order.length - 1] + frames.sampleCount[order.length - 1],
  );
  for (const codec of packets.codecs) await decode(packets, order, codec, { sampleRateHz, samples, frames });
  const middle = frames.sampleCount.slice(0, 1000).sort()[Math.min(1000, order.length) >> 1] ?? 0;
  return {
    track: { sampleRateHz, samples, frames, slipped: timing.slipped },
    framePeriodMs: (middle * NS_PER_S) / NS_PER_MS / sampleRateHz,
    codecAt: (frame) => packets.codecOf(order[frame]),
  };
}

function placeFrames(packets: Packets, ordered: Ordered, { dueNs, holeNs, segment }: Timing, rateHz: number): Frames {
  const { length } = ordered.packets;
  const [firstSample, sampleCount, lostBefore] = [0, 1, 2].map(() => new Int32Array(length));
  const [stampNs, kernelNs] = [0, 1].map(() => new Float64Array(length));
  const longest = LONGEST_CALL_HOURS * 3600 * rateHz;
  let end = 0;
  for (let frame = 0; frame < length; frame++) {
    const packet = ordered.packets[frame];
    const hole = Math.round((holeNs[frame] * rateHz) / NS_PER_S);
    const count = (packets.sampleCount[packet] * rateHz) / packets.codecOf(packet).sampleRateHz;
    firstSample[frame] = end + hole;
    sampleCount[frame] = count;
    // Numbers that were skipped with no time to fit in carried no audio.
    lostBefore[frame] = Math.min(ordered.missingBefore[frame], Math.ceil(hole / count));
    stampNs[frame] = packets.stampNs[packet];
    kernelNs[frame] = packets.kernelNs[packet];
    end += hole + count;
    if (!(end <= longest)) {
      throw new InputError(
        `Its stamps span over ${LONGEST_CALL_HOURS} hours, the limit for a call. Split the capture.`,
      );
    }
  }
  return { firstSample, sampleCount, stampNs, kernelNs, dueNs, lostBefore, segment };
}

function decodeFrames(
  packets: Packets,
  order: Int32Array,
  codec: Codec,
  decoder: Decoder,
  firstSample: Int32Array,
  ratio: number,
  into: Int16Array,
): void {
  for (let frame = 0; frame < order.length; frame++) {
    const packet = order[frame];
    if (packets.codecOf(packet) !== codec) continue;
    const at = Math.round(firstSample[frame] / ratio) | 0;
    decoder.decodeInto(packets.pageOf(packet), packets.payloadStart(packet), packets.payloadEnd(packet), into, at);
  }
}

/** Decodes the frames that are in one codec. A codec slower than the track gets a timeline of its own first. */
async function decode(packets: Packets, order: Int32Array, codec: Codec, track: Track): Promise<void> {
  const { firstSample, sampleCount } = track.frames;
  const ratio = track.sampleRateHz / codec.sampleRateHz;
  const samples = ratio === 1 ? track.samples : new Int16Array(Math.ceil(track.samples.length / ratio) + 1);
  decodeFrames(packets, order, codec, (await codec.load()).decoder(), firstSample, ratio, samples);
  if (ratio === 1) return;
  const raised = (await resample({ sampleRateHz: codec.sampleRateHz, samples }, track.sampleRateHz)).samples;
  for (const [frame, packet] of order.entries()) {
    const from = firstSample[frame];
    if (packets.codecOf(packet) === codec) track.samples.set(raised.subarray(from, from + sampleCount[frame]), from);
  }
}
