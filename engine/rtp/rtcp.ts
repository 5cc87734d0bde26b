// RTCP sender and receiver reports (RFC 3550 §6.4).
//
// |V=2|P|   RC    |  PT=200, 201  |            length             |
// |                        SSRC of sender                         |
// |  200 only: NTP time (8), RTP timestamp, packets, octets       |
// |  RC × SSRC, loss, highest sequence, jitter, LSR, DLSR         |
import { percentile, tidy } from '../statistics.ts';
import { datagramKind, uint16At, uint32At } from './packet.ts';

const SENDER_REPORT = 200;
const RECEIVER_REPORT = 201;
const SOURCE_DESCRIPTION = 202;
const GOODBYE = 203;
const CNAME = 1;
const BLOCK_BYTES = 24;
const NTP_EPOCH_S = 2_208_988_800;

/** The unit of LSR and DLSR. */
export const SHORT_TICKS_PER_S = 65_536;

export interface SenderInfo {
  readonly unixMs: number;
  readonly timestamp: number;
  readonly packets: number;
  readonly octets: number;
}

export interface ReportBlock {
  readonly ssrc: number;
  /** In 256ths, since the last report. */
  readonly fractionLost: number;
  readonly lost: number;
  readonly highestSequence: number;
  readonly jitterTicks: number;
  /** The `mark` of the last sender report that came, or 0. */
  readonly lastMark: number;
  /** How long ago it came. */
  readonly heldTicks: number;
}

export interface Report {
  readonly ssrc: number;
  /** In a sender report, the middle of its NTP time, by which the other end refers to it. */
  readonly mark?: number;
  readonly blocks: readonly Pick<ReportBlock, 'ssrc' | 'lastMark' | 'heldTicks'>[];
}

function rtcpPacket(type: number, count: number, words: readonly number[]): number[] {
  return [2 ** 31 + count * 2 ** 24 + type * 2 ** 16 + words.length, ...words];
}

function cnameWords(cname: string): number[] {
  const item = new Uint8Array(4 * Math.ceil((cname.length + 3) / 4));
  item.set([CNAME, cname.length, ...new TextEncoder().encode(cname)]);
  return Array.from({ length: item.length / 4 }, (_, word) => uint32At(item, 4 * word));
}

function blockWords({
  ssrc,
  fractionLost,
  lost,
  highestSequence,
  jitterTicks,
  lastMark,
  heldTicks,
}: ReportBlock): number[] {
  return [ssrc, fractionLost * 2 ** 24 + (lost & 0xff_ffff), highestSequence, jitterTicks, lastMark, heldTicks];
}

/** A compound packet: the report, the name that must go with it (§6.1), and from a source that leaves, a BYE (§6.6). */
export function writeReport(
  ssrc: number,
  cname: string,
  sent: SenderInfo | undefined,
  blocks: readonly ReportBlock[],
  leaving = false,
): Uint8Array {
  const seconds = (sent?.unixMs ?? 0) / 1000;
  const info = sent
    ? [Math.floor(seconds) + NTP_EPOCH_S, (seconds % 1) * 2 ** 32, sent.timestamp, sent.packets, sent.octets]
    : [];
  const words = [
    ...rtcpPacket(sent ? SENDER_REPORT : RECEIVER_REPORT, blocks.length, [
      ssrc,
      ...info,
      ...blocks.flatMap(blockWords),
    ]),
    ...rtcpPacket(SOURCE_DESCRIPTION, 1, [ssrc, ...cnameWords(cname)]),
    ...(leaving ? rtcpPacket(GOODBYE, 1, [ssrc]) : []),
  ];
  const view = new DataView(new ArrayBuffer(4 * words.length));
  for (const [index, word] of words.entries()) view.setUint32(4 * index, word);
  return new Uint8Array(view.buffer);
}

/** The reports in a compound packet. One whose lengths do not add up, as when it is encrypted, has none (§A.2). */
export function readReports(bytes: Uint8Array): Report[] {
  if (datagramKind(bytes) !== 'rtcp') return [];
  const reports: Report[] = [];
  for (let at = 0, end = 0; at < bytes.length; at = end) {
    end = at + 4 + 4 * uint16At(bytes, at + 2);
    if (end > bytes.length || bytes[at] >> 6 !== 2) return [];
    const type = bytes[at + 1];
    if (type !== SENDER_REPORT && type !== RECEIVER_REPORT) continue;
    const [first, count] = [at + (type === SENDER_REPORT ? 28 : 8), bytes[at] & 0x1f];
    if (first + count * BLOCK_BYTES > end) return [];
    const blocks = Array.from({ length: count }, (_, index) => {
      const block = first + index * BLOCK_BYTES;
      return {
        ssrc: uint32At(bytes, block),
        lastMark: uint32At(bytes, block + 16),
        heldTicks: uint32At(bytes, block + 20),
      };
    });
    reports.push({
      ssrc: uint32At(bytes, at + 4),
      mark: type === SENDER_REPORT ? uint32At(bytes, at + 10) : undefined,
      blocks,
    });
  }
  return reports;
}

/** Finds round trips from the reports that one end sent and received, by its own stamps alone (§6.4.1). */
export class RoundTrips {
  readonly #measuredMs: number[] = [];
  readonly #sentNs = new Map<string, number>();

  get medianMs(): number | undefined {
    return this.#measuredMs.length > 0 ? tidy(percentile(this.#measuredMs, 50)) : undefined;
  }

  sent(bytes: Uint8Array, atNs: number): void {
    for (const { ssrc, mark } of readReports(bytes)) if (mark) this.#sentNs.set(`${ssrc} ${mark}`, atNs);
  }

  received(bytes: Uint8Array, atNs: number): void {
    for (const { ssrc, lastMark, heldTicks } of readReports(bytes).flatMap(({ blocks }) => blocks)) {
      const roundTripMs =
        (atNs - (this.#sentNs.get(`${ssrc} ${lastMark}`) ?? Number.NaN)) / 1e6 - (1000 * heldTicks) / SHORT_TICKS_PER_S;
      // Many peers count the time that they held a report in whole milliseconds.
      if (roundTripMs > -1) this.#measuredMs.push(Math.max(0, roundTripMs));
    }
  }
}
