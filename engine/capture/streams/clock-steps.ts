// Someone else's capture is stamped by a wall clock, which can be set in mid-call. Both directions then jump against
// their own timestamps, by the same amount at the same moment, which no network and no sender does.
import { timestampStep } from '../../rtp/packet.ts';
import { NS_PER_MS, NS_PER_S } from '../../time.ts';
import type { Packets } from './packets.ts';
import { least } from './sender-clock.ts';

const LEAST_STEP_NS = 50 * NS_PER_MS;
/** How well the two directions must agree, in size and in time. */
const AGREED_NS = 20 * NS_PER_MS;
/** A step lasts: it shows in the least transit of this many packets on each side of it. A stall does not. */
const JUDGED_PACKETS = 25;
const MOST_STEPS = 100;

interface Step {
  /** The first packet after it. */
  readonly packet: number;
  readonly byNs: number;
  /** On the clock as it was, the stamps of the packets on each side of it. */
  readonly fromNs: number;
  readonly toNs: number;
}

function stepsIn(packets: Packets): Step[] {
  const { count, ssrc, timestamp, stampNs, sampleCount } = packets;
  const [audio, transitNs] = [new Int32Array(count), new Float64Array(count)];
  const jumps: number[] = [];
  let length = 0;
  for (let packet = 0, before = -1; packet < count; packet++) {
    if (sampleCount[packet] === 0) continue;
    if (before >= 0) {
      const mediaNs =
        (timestampStep(timestamp[before], timestamp[packet]) * NS_PER_S) / packets.codecOf(packet).rtpClockHz;
      const jumpNs = ssrc[packet] === ssrc[before] ? stampNs[packet] - stampNs[before] - mediaNs : 0;
      transitNs[length] = transitNs[length - 1] + jumpNs;
      if (Math.abs(jumpNs) >= LEAST_STEP_NS) jumps.push(length);
    }
    audio[length++] = packet;
    before = packet;
  }
  return jumps.flatMap((at) => {
    const byNs =
      least(transitNs, at, Math.min(length, at + JUDGED_PACKETS)) -
      least(transitNs, Math.max(0, at - JUDGED_PACKETS), at);
    const lasts = Math.abs(transitNs[at] - transitNs[at - 1] - byNs) < Math.abs(byNs) / 2;
    return lasts ? { packet: audio[at], byNs, fromNs: stampNs[audio[at - 1]], toNs: stampNs[audio[at]] - byNs } : [];
  });
}

function coincide(one: Step, other: Step): boolean {
  const apartNs = Math.max(one.fromNs - other.toNs, other.fromNs - one.toNs);
  return apartNs < AGREED_NS && Math.abs(one.byNs - other.byNs) < AGREED_NS;
}

function undo({ stampNs, count }: Packets, from: number, byNs: number): void {
  for (let packet = from; packet < count; packet++) stampNs[packet] -= byNs;
}

/** Takes the steps out of the stamps, and gives their sizes in milliseconds. */
export function undoClockSteps(sent: Packets, received: Packets): number[] {
  const ours = stepsIn(sent).slice(0, MOST_STEPS);
  const theirs = ours.length > 0 ? stepsIn(received) : [];
  return ours.flatMap((step) => {
    const twin = theirs.find((other) => coincide(step, other));
    if (!twin) return [];
    const byNs = (step.byNs + twin.byNs) / 2;
    undo(sent, step.packet, byNs);
    undo(received, twin.packet, byNs);
    return byNs / NS_PER_MS;
  });
}
