import { randomBytes } from 'node:crypto';
import type { TimedSocket } from '../../native/media/media-loop.ts';
import type { Endpoint, LineContext } from '../lines/line.ts';
import { afterMs, msBetween, type Ns } from '../time.ts';
import type { Arrival } from './latch.ts';
import type { Reception } from './reception.ts';
import { readReports, writeReport } from './rtcp.ts';
import type { RtpSender } from './sender.ts';

/** The first reports come soon, so that a short call has a round trip too. Later ones keep to RFC 3550 §6.2. */
const WAITS_MS = [400, 1000, 2500];
const INTERVAL_MS = 5000;
const MOST_RECORDED_PER_REPORT = 50;
/** In the quiet part of the frame period: streams that call take its start, and those that answer its middle. */
const BEHIND_MS = 5;

/** The RTCP half of a session. */
export class RtcpReporter {
  readonly #socket: TimedSocket;
  readonly #context: LineContext;
  readonly #cname = randomBytes(12).toString('base64url');
  #reports = 0;
  #recorded = 0;
  #dueNs: Ns | undefined;
  #lastLeavesNs = 0 as Ns;

  constructor(socket: TimedSocket, context: LineContext) {
    this.#socket = socket;
    this.#context = context;
  }

  /** Queues a report if one is due. It leaves between frames, so that it holds none up. */
  tick(sender: RtpSender, reception: Reception | undefined, destination: Endpoint): void {
    const nowNs = this.#context.clock.now();
    this.#dueNs ??= this.#next(nowNs);
    if (nowNs < this.#dueNs) return;
    this.#dueNs = this.#next(nowNs);
    this.#recorded = 0;
    const { ssrc, dueNs, ...counts } = sender.latest;
    const leavesNs = afterMs(dueNs, BEHIND_MS);
    const sent = counts.packets > 0 ? { ...counts, unixMs: Date.now() + msBetween(nowNs, dueNs) } : undefined;
    const payload = writeReport(ssrc, this.#cname, sent, reception ? [reception.block(leavesNs)] : []);
    void this.#send(leavesNs, payload, destination);
  }

  /** Resolves once the BYE has left, behind any report that is queued (RFC 3550 §6.3.7). */
  async leave({ latest: { ssrc, packets } }: RtpSender, destination: Endpoint): Promise<void> {
    const leavesNs = Math.max(this.#context.clock.now(), afterMs(this.#lastLeavesNs, BEHIND_MS)) as Ns;
    // The sender's counts include frames that never left, so this report is an empty one.
    if (packets > 0) await this.#send(leavesNs, writeReport(ssrc, this.#cname, undefined, [], true), destination);
  }

  receive({ bytes, source, atNs, kernelNs }: Arrival, reception: Reception | undefined): void {
    const reports = readReports(bytes);
    if (reports.length === 0 || this.#recorded++ > MOST_RECORDED_PER_REPORT) return;
    this.#context.recorder.packet({
      atNs,
      kernelNs,
      direction: 'received',
      transport: 'udp',
      source,
      destination: this.#socket.local,
      payload: bytes,
    });
    for (const { ssrc, mark } of reports)
      if (mark !== undefined && ssrc === reception?.ssrc) reception.senderReport = { mark, atNs };
  }

  #send(leavesNs: Ns, payload: Uint8Array, destination: Endpoint): Promise<void> {
    const { clock, recorder } = this.#context;
    const source = this.#socket.local;
    this.#lastLeavesNs = leavesNs;
    return new Promise((resolve) => {
      const queued = this.#socket.sendAt(clock.toHost(leavesNs), payload, destination, (result) => {
        resolve();
        if ('errno' in result) return;
        const atNs = clock.fromHost(result.stampNs);
        recorder.packet({ atNs, direction: 'sent', transport: 'udp', source, destination, payload });
      });
      if (!queued) resolve();
    });
  }

  #next(nowNs: Ns): Ns {
    return afterMs(nowNs, (WAITS_MS[this.#reports++] ?? INTERVAL_MS) * (0.75 + Math.random() / 2));
  }
}
