// Puts packets in the order in which they were sent, without duplicates, and counts those that are missing.
import { sequenceStep, timestampStep } from '../../rtp/packet.ts';
import { NS_PER_MS } from '../../time.ts';
import type { Packets } from './packets.ts';

/** RFC 3550 §A.1: a larger step is a new numbering, and not loss. */
const LARGEST_DROPOUT = 3000;
const LARGEST_MISORDER = 200;
/** A packet that trails the newest by longer is no straggler: its sender has started over. */
const LONGEST_STRAGGLE_NS = 1000 * NS_PER_MS;
/** How long two sources may overlap while one takes over from the other. */
const HANDOVER_NS = 200 * NS_PER_MS;

/** Packets of one source under one unbroken numbering. */
interface Numbering {
  readonly packets: number[];
  newest: number;
  inOrder: boolean;
}

export interface Ordered {
  /** The audio packets. */
  readonly packets: Int32Array;
  readonly missingBefore: Int32Array;
}

/** Splits the packets by numbering, and writes each one's unwrapped sequence number into `numbers`. */
function numberings(packets: Packets, numbers: Int32Array): Numbering[] {
  const { ssrc, sequence, timestamp, stampNs, count } = packets;
  const all: Numbering[] = [];
  const bySource = new Map<number, Numbering>();
  for (let packet = 0; packet < count; packet++) {
    const current = bySource.get(ssrc[packet]);
    if (current) {
      const { newest } = current;
      const step = sequenceStep(sequence[newest], sequence[packet]);
      const waitNs = stampNs[packet] - stampNs[newest];
      const older = timestampStep(timestamp[newest], timestamp[packet]) <= 0;
      const fits =
        step >= 0 ? step <= LARGEST_DROPOUT : step >= -LARGEST_MISORDER && older && waitNs < LONGEST_STRAGGLE_NS;
      const resumed = current !== all.at(-1) && waitNs > HANDOVER_NS;
      if (fits && !resumed) {
        numbers[packet] = numbers[newest] + step;
        current.packets.push(packet);
        if (step >= 0) current.newest = packet;
        else current.inOrder = false;
        continue;
      }
      const followed = packet + 1 < count && Math.abs(sequenceStep(sequence[packet], sequence[packet + 1]) - 1) <= 2;
      if (!fits && !followed) continue;
    }
    const next = { packets: [packet], newest: packet, inOrder: true };
    all.push(next);
    bySource.set(ssrc[packet], next);
  }
  return all;
}

export function inSendingOrder(packets: Packets): Ordered {
  const { timestamp, stampNs, sampleCount, count } = packets;
  const numbers = new Int32Array(count);
  const order = new Int32Array(count);
  const missingBefore = new Int32Array(count);
  let length = 0;
  for (const numbering of numberings(packets, numbers)) {
    if (!numbering.inOrder)
      numbering.packets.sort((one, other) => numbers[one] - numbers[other] || stampNs[one] - stampNs[other]);
    // Of two sources that send at once, a listener hears the one that was there first.
    const freeFromNs = length > 0 ? stampNs[order[length - 1]] - HANDOVER_NS : Number.NEGATIVE_INFINITY;
    let previous = -1;
    let missing = 0;
    for (const packet of numbering.packets) {
      if (stampNs[packet] < freeFromNs) continue;
      const step = previous < 0 ? 1 : numbers[packet] - numbers[previous];
      if (step === 0 && timestamp[packet] === timestamp[previous]) continue;
      previous = packet;
      missing += Math.max(0, step - 1);
      if (sampleCount[packet] === 0) continue;
      missingBefore[length] = missing;
      order[length++] = packet;
      missing = 0;
    }
  }
  return { packets: order.subarray(0, length), missingBefore: missingBefore.subarray(0, length) };
}
