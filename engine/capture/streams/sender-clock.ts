// Follows a sender's timestamps, and says for each frame when it is due and where that clock broke.
import { timestampStep } from '../../rtp/packet.ts';
import { NS_PER_S } from '../../time.ts';
import type { Ordered } from './order.ts';
import type { Packets } from './packets.ts';

const JUDGED_FRAMES = 100;
const LEAST_JUDGED_FRAMES = 10;

export interface Timing {
  readonly dueNs: Float64Array;
  readonly segment: Int32Array;
  /** The time between the end of the frame before and the start of this one. */
  readonly holeNs: Float64Array;
  readonly slipped: number[];
}

/** What the timestamps say, before they are held against the stamps. */
export interface Claim extends Timing {
  /** Stamp less media time. Across a restart the two cannot be compared. */
  readonly transitNs: Float64Array;
  readonly restarts: Uint8Array;
}

/**
 * How many times too fast the timestamps run, against both the audio and the stamps. It is 1 for all but a sender
 * with the wrong clock rate, such as one that counts G.722 at 16 kHz.
 */
function clockExcess(packets: Packets, order: Int32Array): number {
  const excesses: number[] = [];
  for (let frame = 1; frame < Math.min(order.length, JUDGED_FRAMES); frame++) {
    const [before, packet] = [order[frame - 1], order[frame]];
    const tickNs = NS_PER_S / packets.codecOf(packet).rtpClockHz;
    const claimedNs = timestampStep(packets.timestamp[before], packets.timestamp[packet]) * tickNs;
    const excess = Math.round(claimedNs / packets.durationNs(before));
    const passedNs = packets.stampNs[packet] - packets.stampNs[before];
    excesses.push(excess > 1 && passedNs < 0.75 * claimedNs ? excess : 1);
  }
  return excesses.length < LEAST_JUDGED_FRAMES ? 1 : excesses.sort((one, other) => one - other)[excesses.length >> 1];
}

/** Leaves media time in `dueNs`, to which the anchor is then added. */
export function claimOf(packets: Packets, order: Int32Array): Claim {
  const column = (): Float64Array => new Float64Array(order.length);
  const [dueNs, holeNs, transitNs] = [column(), column(), column()];
  const restarts = new Uint8Array(order.length);
  const excess = clockExcess(packets, order);
  if (excess > 1) restarts[1] = 1;
  let standing = false;
  for (let frame = 0; frame < order.length; frame++) {
    const packet = order[frame];
    if (frame > 0) {
      const before = order[frame - 1];
      const { rtpClockHz } = packets.codecOf(packet);
      const sameClock =
        packets.ssrc[packet] === packets.ssrc[before] && rtpClockHz === packets.codecOf(before).rtpClockHz;
      const ticks = timestampStep(packets.timestamp[before], packets.timestamp[packet]);
      const lengthNs = packets.durationNs(before);
      const gapNs = Math.round((ticks * NS_PER_S) / (rtpClockHz * excess) - lengthNs);
      // Timestamps that keep falling short of the audio are one break, and not one for each packet.
      const short = ticks >= 0 && gapNs < 0;
      if (!sameClock || (gapNs < 0 && !(short && standing))) restarts[frame] = 1;
      standing = sameClock && short;
      holeNs[frame] = sameClock ? Math.max(0, gapNs) : 0;
      dueNs[frame] = dueNs[frame - 1] + lengthNs + holeNs[frame];
    }
    transitNs[frame] = packets.stampNs[packet] - dueNs[frame];
  }
  return { dueNs, holeNs, transitNs, restarts, slipped: [], segment: new Int32Array(order.length) };
}

export function least(values: Float64Array, from: number, to: number): number {
  let lowest = Number.POSITIVE_INFINITY;
  for (let at = from; at < to; at++) if (values[at] < lowest) lowest = values[at];
  return lowest;
}

/** After a break, the hole is whatever the two anchors leave between the frames. */
export function bridge({ dueNs, holeNs, segment }: Timing, frame: number, lengthBeforeNs: number): void {
  segment[frame] = segment[frame - 1] + 1;
  holeNs[frame] = Math.max(0, dueNs[frame] - dueNs[frame - 1] - lengthBeforeNs);
}

/** Turnscope's own packets. Their timestamps are the grid, and none leaves early, so any lateness stays in sight. */
export function ownTiming(packets: Packets, { packets: order }: Ordered): Timing {
  const claim = claimOf(packets, order);
  const { dueNs, transitNs, restarts, segment } = claim;
  for (let from = 0, to = 0; from < order.length; from = to) {
    to = restarts.indexOf(1, from + 1);
    if (to < 0) to = order.length;
    const anchorNs = least(transitNs, from, to);
    for (let frame = from; frame < to; frame++) dueNs[frame] += anchorNs;
    if (from > 0) bridge(claim, from, packets.durationNs(order[from - 1]));
    segment.fill(segment[from], from, to);
  }
  return claim;
}
