import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

setFlagsFromString('--expose-gc');
const collect: NodeJS.GCFunction = runInNewContext('gc');
setFlagsFromString('--no-expose-gc');

/** Polling for this long leaves well under the megabyte of garbage at which V8 would collect by itself. */
const POLLING_NS = 16_000_000;
/** A collection takes about 0.2 ms. */
const ROOM_NS = 1_000_000;

/**
 * Each reading of the clock leaves garbage, so V8 would collect while the loop polls, just when a packet is due.
 * This collects first, at a time when the loop would sleep.
 */
export class YoungGarbage {
  #polledNs = 0.5;

  polled(awakeNs: number): void {
    this.#polledNs += awakeNs;
  }

  /** Says whether it used some of the time. */
  collectWithin(idleNs: number): boolean {
    if (idleNs < ROOM_NS || this.#polledNs < POLLING_NS) return false;
    collect({ type: 'minor' });
    this.#polledNs = 0;
    return true;
  }
}
