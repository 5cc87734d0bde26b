import { NS_PER_S, type Ns } from '../time.ts';
import { type RtpFields, sequenceStep, timestampStep } from './packet.ts';
import { type ReportBlock, SHORT_TICKS_PER_S } from './rtcp.ts';

/** The running counts of one source that a report block carries (RFC 3550 §A.3, §A.8). */
export class Reception {
  readonly ssrc: number;
  /** The source's last sender report. */
  senderReport: { readonly mark: number; readonly atNs: Ns } | undefined;
  readonly #first: number;
  #highest: number;
  #received = 0;
  #jitterTicks = 0;
  #lastTimestamp = 0;
  #lastNs: Ns | undefined;
  #reported = { expected: 0, lost: 0 };

  constructor({ ssrc, sequence }: RtpFields) {
    this.ssrc = ssrc;
    this.#first = sequence;
    this.#highest = sequence;
  }

  /** A packet that is not audio has no clock. */
  count({ sequence, timestamp }: RtpFields, atNs: Ns, clockHz: number | undefined): void {
    this.#received++;
    this.#highest += Math.max(0, sequenceStep(this.#highest, sequence));
    if (clockHz === undefined) return;
    if (this.#lastNs !== undefined) {
      const change = ((atNs - this.#lastNs) * clockHz) / NS_PER_S - timestampStep(this.#lastTimestamp, timestamp);
      this.#jitterTicks += (Math.abs(change) - this.#jitterTicks) / 16;
    }
    this.#lastTimestamp = timestamp;
    this.#lastNs = atNs;
  }

  /** The block of a report that leaves at that instant. */
  block(atNs: Ns): ReportBlock {
    const expected = this.#highest - this.#first + 1;
    const lost = expected - this.#received;
    const share = (lost - this.#reported.lost) / Math.max(1, expected - this.#reported.expected);
    this.#reported = { expected, lost };
    const { mark = 0, atNs: cameNs = atNs } = this.senderReport ?? {};
    return {
      ssrc: this.ssrc,
      fractionLost: Math.max(0, Math.min(255, Math.floor(256 * share))),
      lost,
      highestSequence: this.#highest,
      jitterTicks: Math.round(this.#jitterTicks),
      lastMark: mark,
      heldTicks: Math.round(((atNs - cameNs) * SHORT_TICKS_PER_S) / NS_PER_S),
    };
  }
}
