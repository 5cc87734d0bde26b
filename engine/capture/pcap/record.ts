import type { Ns } from '../../time.ts';

/** One captured packet. A reader fills the same object again for each, so that reading allocates nothing. */
export interface PacketRecord {
  bytes: Buffer;
  start: number;
  end: number;
  /** From 1, as Wireshark counts frames. */
  number: number;
  linkType: number;
  atNs: Ns;
  /** NaN unless Turnscope wrote the file. */
  kernelNs: number;
  /** One of pcapng's `DIRECTION`. */
  direction: number;
}

/** What is known of a capture file beside its packets. */
export interface CaptureInfo {
  /** The wall time of nanosecond 0. Unless it is given, it is that of the first packet, in whole milliseconds. */
  originUnixMs: number | undefined;
  /** The program that wrote it, where the file says. */
  application: string;
}

/** Reads the units (headers, blocks, records) of one file format. */
export interface FormatReader {
  /** The length of the unit at `at`, given at least `LEAST_UNIT_BYTES` of it. NaN where it makes no sense. */
  lengthAt(view: DataView, at: number): number;
  /** Takes in a whole unit, and says whether it was a packet, which then stands in `record`. */
  read(view: DataView, at: number, length: number, record: PacketRecord): boolean;
}

export const LEAST_UNIT_BYTES = 12;
