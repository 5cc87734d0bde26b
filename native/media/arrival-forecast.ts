const EARLY_NS = 350_000;
const LATE_NS = 800_000;
const SHORTEST_PERIOD_NS = 10_000_000;
const LONGEST_PERIOD_NS = 60_000_000;

/**
 * When a socket's next packet should come. A sleeping thread stamps about 0.1 ms late, so the loop stays awake from
 * just before that until the packet is in. The grid runs on through the sender's silences.
 */
export class ArrivalForecast {
  /** Infinite until packets have come at a steady pace, which those of RTCP never do. */
  wakeNs = Number.POSITIVE_INFINITY;
  #periodNs = Number.POSITIVE_INFINITY;
  #lastNs = 0.5;
  #lastSpacingNs = 0;

  arrived(stampNs: number): void {
    this.#learnPeriod(stampNs - this.#lastNs);
    this.#lastNs = stampNs;
    const lateNs = stampNs - this.wakeNs - EARLY_NS;
    // Senders are late far more often than early, so a late packet moves the grid only a little.
    const gridNs = lateNs > 0 && lateNs < LATE_NS ? stampNs - lateNs * 0.9 : stampNs;
    this.wakeNs = gridNs + this.#periodNs - EARLY_NS;
  }

  /** Gives up on a packet that is overdue, and expects the next. */
  skipOverdue(nowNs: number): void {
    const overdueNs = nowNs - this.wakeNs - EARLY_NS - LATE_NS;
    if (overdueNs > 0) this.wakeNs += Math.ceil(overdueNs / this.#periodNs) * this.#periodNs;
  }

  /** Packet lengths are multiples of 10 ms. It takes two alike to change the period, since one may be a loss. */
  #learnPeriod(elapsedNs: number): void {
    const spacingNs = Math.round(elapsedNs / SHORTEST_PERIOD_NS) * SHORTEST_PERIOD_NS;
    const plausible = spacingNs >= SHORTEST_PERIOD_NS && spacingNs <= LONGEST_PERIOD_NS;
    if (plausible && spacingNs === this.#lastSpacingNs) this.#periodNs = spacingNs;
    this.#lastSpacingNs = plausible ? spacingNs : 0;
  }
}
