// Chooses the playout anchors of a stream, and finds where its sender's clock cannot be believed.
import { NS_PER_MS, NS_PER_S } from '../../time.ts';
import type { Ordered } from './order.ts';
import type { Packets } from './packets.ts';
import { bridge, type Claim, claimOf, least, type Timing } from './sender-clock.ts';

const ANCHOR_FRAMES = 25;
const SKEW_WINDOW_NS = 10 * NS_PER_S;
const SKEW_LIMIT_NS = 5 * NS_PER_MS;
/** A lasting change of transit beyond this is the sender's clock. One below it is left to the rule for skew. */
const BREAK_NS = 60 * NS_PER_MS;
/** How long a network that stalled gets to deliver what it held back. */
const RECOVERY_NS = 500 * NS_PER_MS;
const MOST_RECOVERY_FRAMES = 1000;
/** Over how many frames jitter is told from a burst. */
const JITTER_FRAMES = 250;
/** The most packets that are held back as a stream starts, and then let go at once. */
const CLUMP_FRAMES = 100;
const LEAST_BURST_NS = 10 * NS_PER_MS;

/** Anyone else's packets, as a de-jitter buffer would take them. */
export function heardTiming(packets: Packets, ordered: Ordered): Timing {
  return new Playout(packets, ordered).timing();
}

class Playout {
  readonly #packets: Packets;
  readonly #order: Int32Array;
  readonly #missingBefore: Int32Array;
  readonly #claim: Claim;
  #anchorNs = 0;
  #window = { sinceNs: 0, frames: 0, leastNs: 0, mostNs: 0 };

  constructor(packets: Packets, ordered: Ordered) {
    this.#packets = packets;
    this.#order = ordered.packets;
    this.#missingBefore = ordered.missingBefore;
    this.#claim = claimOf(packets, ordered.packets);
  }

  timing(): Timing {
    const { dueNs, segment, transitNs } = this.#claim;
    let inStepFrom: number | undefined;
    for (let frame = 0; frame < dueNs.length; frame++) {
      const broke = frame > 0 && this.#breaksAt(frame);
      const fresh = broke || frame === 0;
      const burst = (fresh || this.#startsTalkspurt(frame)) && this.#isBurst(frame);
      if (fresh) inStepFrom = burst ? this.#endOfClump(frame) : undefined;
      if (burst) this.#anchor(frame, transitNs[frame]);
      else if (fresh || frame === inStepFrom)
        this.#anchor(frame, least(transitNs, frame, this.#reach(frame, ANCHOR_FRAMES)));
      else this.#followSkew(frame);
      dueNs[frame] += this.#anchorNs;
      if (broke && this.#slipsAt(frame)) this.#claim.slipped.push(frame);
      if (broke) bridge(this.#claim, frame, this.#packets.durationNs(this.#order[frame - 1]));
      else if (frame > 0) segment[frame] = segment[frame - 1];
    }
    return this.#claim;
  }

  #stampNs(frame: number): number {
    return this.#packets.stampNs[this.#order[frame]];
  }

  #startsTalkspurt(frame: number): boolean {
    return this.#claim.holeNs[frame] > 0 && this.#missingBefore[frame] === 0;
  }

  /** Whether the timestamps leap over time that did not pass. */
  #leaps(frame: number): boolean {
    const { holeNs, transitNs } = this.#claim;
    return holeNs[frame] > BREAK_NS && transitNs[frame] < transitNs[frame - 1] - BREAK_NS;
  }

  /** One past the last frame whose transit can be compared with this one's, within so many frames. */
  #reach(from: number, frames: number): number {
    const limit = Math.min(from + frames, this.#order.length);
    let to = from + 1;
    while (to < limit && !this.#claim.restarts[to] && !this.#leaps(to)) to++;
    return to;
  }

  #breaksAt(frame: number): boolean {
    const { restarts, transitNs, holeNs } = this.#claim;
    const lateNs = transitNs[frame] - this.#anchorNs;
    if (restarts[frame] || (lateNs < -BREAK_NS && this.#leaps(frame))) return true;
    const pausedNs = Math.min(lateNs, transitNs[frame] - transitNs[frame - 1]);
    if (pausedNs < SKEW_LIMIT_NS) return false;
    // The marker says that the sender paused, and the timestamps that it did not.
    const packet = this.#order[frame];
    if (this.#packets.marker[packet] && holeNs[frame] === 0 && !this.#packets.marker[this.#order[frame - 1]]) {
      if (pausedNs > 0.9 * this.#packets.durationNs(packet)) return true;
    }
    return pausedNs > BREAK_NS && !this.#recovers(frame, pausedNs);
  }

  /** Of the breaks, those that nothing in the header announces. */
  #slipsAt(frame: number): boolean {
    const announced = this.#claim.restarts[frame] || this.#packets.marker[this.#order[frame]];
    return !announced && !this.#startsTalkspurt(frame) && !this.#leaps(frame);
  }

  /** After a stall in the network, transit comes back to what it was. After one in the sender's clock, it does not. */
  #recovers(from: number, pausedNs: number): boolean {
    const limit = this.#reach(from, MOST_RECOVERY_FRAMES);
    let to = from + 1;
    while (to < limit && (to - from < ANCHOR_FRAMES || this.#stampNs(to) - this.#stampNs(from) < RECOVERY_NS)) to++;
    // A radio link's own delay may have drifted meanwhile, so most of the way back is enough.
    return Math.abs(least(this.#claim.transitNs, from, to) - this.#anchorNs) < Math.max(BREAK_NS, pausedNs / 2);
  }

  /** Whether the talkspurt that starts here is sent faster than real time: its transit falls, by more than it jitters. */
  #isBurst(from: number): boolean {
    const { transitNs } = this.#claim;
    const limit = this.#reach(from, JITTER_FRAMES);
    let [lowestNs, riseNs, to] = [transitNs[from], 0, from + 1];
    for (; to < limit && !this.#startsTalkspurt(to) && transitNs[to] - transitNs[to - 1] < 5 * BREAK_NS; to++) {
      lowestNs = Math.min(lowestNs, transitNs[to]);
      riseNs = Math.max(riseNs, transitNs[to] - lowestNs);
    }
    const earlyNs = transitNs[from] - least(transitNs, from, Math.min(to, from + ANCHOR_FRAMES));
    const fallNs = transitNs[from] - lowestNs;
    return fallNs > 2 * riseNs && (fallNs > BREAK_NS || (earlyNs > LEAST_BURST_NS && fallNs > 1.5 * earlyNs));
  }

  /** Where a stream that only starts in a rush, and then runs on unbroken, has fallen into step with real time. */
  #endOfClump(from: number): number | undefined {
    const { transitNs } = this.#claim;
    const to = this.#reach(from, JITTER_FRAMES);
    if (to < from + JITTER_FRAMES && to < transitNs.length) return undefined;
    for (let frame = from + 1; frame < to; frame++) if (this.#startsTalkspurt(frame)) return undefined;
    const inStepNs = least(transitNs, from, to) + SKEW_LIMIT_NS;
    const end = from + transitNs.subarray(from, to).findIndex((ns) => ns < inStepNs);
    return end - from <= CLUMP_FRAMES && end + ANCHOR_FRAMES <= to ? end : undefined;
  }

  #anchor(frame: number, anchorNs: number): void {
    const transitNs = this.#claim.transitNs[frame];
    this.#anchorNs = anchorNs;
    this.#window = { sinceNs: this.#stampNs(frame), frames: 1, leastNs: transitNs, mostNs: transitNs };
  }

  #followSkew(frame: number): void {
    const window = this.#window;
    if (this.#stampNs(frame) - window.sinceNs >= SKEW_WINDOW_NS && window.frames >= ANCHOR_FRAMES) {
      const movedNs = window.leastNs - this.#anchorNs;
      // Frames that came early in a burst wait for their turn, and say nothing of the clock.
      const burst = movedNs < -BREAK_NS && window.mostNs - window.leastNs > BREAK_NS;
      this.#anchor(frame, Math.abs(movedNs) > SKEW_LIMIT_NS && !burst ? window.leastNs : this.#anchorNs);
      return;
    }
    const transitNs = this.#claim.transitNs[frame];
    window.frames++;
    window.leastNs = Math.min(window.leastNs, transitNs);
    window.mostNs = Math.max(window.mostNs, transitNs);
  }
}
