// Cuts the bytes of a pcap or pcapng file into packets as they come, so that a file of any size takes little memory.
import type { Ns } from '../../time.ts';
import { BLOCK, DIRECTION } from '../pcapng.ts';
import { classicReader } from './classic.ts';
import { PcapngReader } from './next-generation.ts';
import { type CaptureInfo, type FormatReader, LEAST_UNIT_BYTES, type PacketRecord } from './record.ts';

/** Wireshark's own limit on a block. */
const LARGEST_UNIT_BYTES = 16 << 20;

function readerFor(head: Buffer, info: CaptureInfo): FormatReader | undefined {
  return head.readUInt32BE(0) === BLOCK.section ? new PcapngReader(info) : classicReader(head, info);
}

export function isCapture(head: Buffer): boolean {
  return head.length >= 4 && readerFor(head, { originUnixMs: undefined, application: '' }) !== undefined;
}

export class RecordCutter {
  readonly info: CaptureInfo;
  readonly #take: (record: PacketRecord) => void;
  readonly #record: PacketRecord = {
    bytes: Buffer.alloc(0),
    start: 0,
    end: 0,
    number: 0,
    linkType: 0,
    atNs: 0.5 as Ns,
    kernelNs: Number.NaN,
    direction: DIRECTION.unknown,
  };
  #reader: FormatReader | undefined;
  #heldBytes = 0;
  #damaged = false;

  constructor(take: (record: PacketRecord) => void, originUnixMs?: number) {
    this.#take = take;
    this.info = { originUnixMs, application: '' };
  }

  /** After damage nothing more can be read, since nothing marks where the next packet starts. */
  get ending(): 'whole' | 'cut' | 'damaged' {
    if (this.#damaged) return 'damaged';
    return this.#heldBytes > 0 ? 'cut' : 'whole';
  }

  push(piece: Uint8Array): void {
    if (this.#damaged) return;
    const record = this.#record;
    const end = this.#heldBytes + piece.length;
    if (end > record.bytes.length) record.bytes = Buffer.concat([record.bytes.subarray(0, this.#heldBytes)], 2 * end);
    const { bytes } = record;
    bytes.set(piece, this.#heldBytes);
    const at = end < LEAST_UNIT_BYTES ? 0 : this.#cut(new DataView(bytes.buffer, bytes.byteOffset, end));
    bytes.copyWithin(0, at, end);
    this.#heldBytes = end - at;
  }

  /** Returns how many bytes it used. */
  #cut(view: DataView): number {
    const record = this.#record;
    this.#reader ??= readerFor(record.bytes, this.info);
    const reader = this.#reader;
    const end = view.byteLength;
    let at = 0;
    while (at + LEAST_UNIT_BYTES <= end) {
      const length = reader ? reader.lengthAt(view, at) : 0;
      this.#damaged = !(length >= LEAST_UNIT_BYTES && length <= LARGEST_UNIT_BYTES);
      if (this.#damaged || at + length > end) break;
      if (reader?.read(view, at, length, record)) {
        record.number++;
        this.#take(record);
      }
      at += length;
    }
    return at;
  }
}
