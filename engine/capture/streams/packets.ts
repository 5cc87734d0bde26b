// The headers of one direction's RTP packets, as columns in the order of arrival.
import type { Codec } from '../../audio/codecs.ts';
import { blankHeader, readRtp } from '../../rtp/packet.ts';
import { PAGE_BYTES, type PacketLog } from './packet-log.ts';

/** A stretch of one direction of a call, over which payload types keep their meaning. */
export interface Part {
  readonly log: PacketLog;
  readonly codecs: ReadonlyMap<number, Codec>;
}

export class Packets {
  count = 0;
  readonly stampNs: Float64Array;
  readonly kernelNs: Float64Array;
  readonly ssrc: Int32Array;
  readonly sequence: Uint16Array;
  readonly timestamp: Int32Array;
  readonly marker: Uint8Array;
  /** At the codec's own rate. It is 0 for a packet with no audio, such as a key press or comfort noise. */
  readonly sampleCount: Int32Array;
  /** The codecs that carried any audio, in the order in which they first did. */
  readonly codecs: Codec[] = [];
  readonly #codecIndex: Uint8Array;
  readonly #pageIndex: Int32Array;
  readonly #payloadStart: Int32Array;
  readonly #payloadBytes: Uint16Array;
  readonly #pages: (() => Buffer)[] = [];
  readonly #room = Buffer.allocUnsafe(PAGE_BYTES);
  #heldPage = { index: -1, bytes: Buffer.alloc(0) as Buffer };

  constructor(parts: readonly Part[]) {
    const capacity = parts.reduce((sum, { log }) => sum + log.count, 0);
    this.stampNs = new Float64Array(capacity);
    this.kernelNs = new Float64Array(capacity);
    this.ssrc = new Int32Array(capacity);
    this.sequence = new Uint16Array(capacity);
    this.timestamp = new Int32Array(capacity);
    this.marker = new Uint8Array(capacity);
    this.sampleCount = new Int32Array(capacity);
    this.#codecIndex = new Uint8Array(capacity);
    this.#pageIndex = new Int32Array(capacity);
    this.#payloadStart = new Int32Array(capacity);
    this.#payloadBytes = new Uint16Array(capacity);
    for (const part of parts) this.#read(part);
  }

  codecOf(packet: number): Codec {
    return this.codecs[this.#codecIndex[packet]];
  }

  /** How long the packet's audio lasts. */
  durationNs(packet: number): number {
    return this.sampleCount[packet] * (1e9 / this.codecOf(packet).sampleRateHz);
  }

  /** Payloads stay in the spool until they are decoded, so that a long call is never in memory twice. */
  pageOf(packet: number): Buffer {
    const index = this.#pageIndex[packet];
    if (index !== this.#heldPage.index) this.#heldPage = { index, bytes: this.#pages[index]() };
    return this.#heldPage.bytes;
  }

  payloadStart(packet: number): number {
    return this.#payloadStart[packet];
  }

  payloadEnd(packet: number): number {
    return this.#payloadStart[packet] + this.#payloadBytes[packet];
  }

  #read({ log, codecs }: Part): void {
    const header = blankHeader();
    let payloadType = -1;
    let codec: Codec | undefined;
    let codecIndex = 0;
    const pagesBefore = this.#pages.length;
    const pageReader = (index: number) => (): Buffer => log.page(index, this.#room);
    log.visit((page, start, end, atNs, kernelNs, pageIndex) => {
      this.#pages[pagesBefore + pageIndex] ??= pageReader(pageIndex);
      if (!readRtp(header, page, start, end)) return;
      const packet = this.count++;
      this.stampNs[packet] = atNs;
      this.kernelNs[packet] = kernelNs;
      this.ssrc[packet] = header.ssrc;
      this.sequence[packet] = header.sequence;
      this.timestamp[packet] = header.timestamp;
      this.marker[packet] = header.marker ? 1 : 0;
      if (header.payloadType !== payloadType)
        [payloadType, codec] = [header.payloadType, codecs.get(header.payloadType)];
      const sampleCount = codec?.sampleCount(page, header.payloadStart, header.payloadEnd);
      if (!codec || !sampleCount) return;
      if (codec !== this.codecs[codecIndex]) {
        if (!this.codecs.includes(codec)) this.codecs.push(codec);
        codecIndex = this.codecs.indexOf(codec);
      }
      this.sampleCount[packet] = sampleCount;
      this.#codecIndex[packet] = codecIndex;
      this.#pageIndex[packet] = pagesBefore + pageIndex;
      this.#payloadStart[packet] = header.payloadStart;
      this.#payloadBytes[packet] = header.payloadEnd - header.payloadStart;
    });
  }
}
