// The pcap format (draft-ietf-opsawg-pcap): a file header, then a header before each packet.
import { NS_PER_MS, type Ns } from '../../time.ts';
import type { CaptureInfo, FormatReader, PacketRecord } from './record.ts';

const FILE_HEADER_BYTES = 24;
const RECORD_HEADER_BYTES = 16;
/** The magic number gives the byte order, and how many nanoseconds a tick of the stamps is. */
const TICK_NS = new Map([
  [0xa1b2c3d4, 1000],
  [0xa1b23c4d, 1],
]);

export function classicReader(head: Buffer, info: CaptureInfo): FormatReader | undefined {
  const little = TICK_NS.has(head.readUInt32LE(0));
  const tickNs = TICK_NS.get(little ? head.readUInt32LE(0) : head.readUInt32BE(0));
  if (tickNs === undefined) return undefined;
  let linkType = -1;
  return {
    lengthAt: (view, at) => (linkType < 0 ? FILE_HEADER_BYTES : RECORD_HEADER_BYTES + view.getUint32(at + 8, little)),
    read(view: DataView, at: number, length: number, record: PacketRecord): boolean {
      if (linkType < 0) {
        linkType = view.getUint32(at + 20, little) & 0xffff;
        return false;
      }
      const seconds = view.getUint32(at, little);
      const fractionNs = view.getUint32(at + 4, little) * tickNs;
      info.originUnixMs ??= seconds * 1000 + Math.floor(fractionNs / NS_PER_MS);
      record.atNs = ((seconds * 1000 - info.originUnixMs) * NS_PER_MS + fractionNs) as Ns;
      record.linkType = linkType;
      record.start = at + RECORD_HEADER_BYTES;
      record.end = at + length;
      return true;
    },
  };
}
