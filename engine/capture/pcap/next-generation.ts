// The pcapng format: blocks, of which sections, interfaces and packets matter here.
import { NS_PER_S, type Ns } from '../../time.ts';
import { BLOCK, BYTE_ORDER_MAGIC, DIRECTION, OPTION, paddedTo4 } from '../pcapng.ts';
import type { CaptureInfo, FormatReader, PacketRecord } from './record.ts';

const PACKET_DATA_AT = 28;

interface Interface {
  readonly linkType: number;
  ticksPerS: bigint;
  offsetS: bigint;
  /** Stamps have 64 bits, so they are counted from a tick near the origin to stay exact. */
  base?: { readonly high: number; readonly low: number; readonly atNs: number; readonly tickNs: number };
}

export class PcapngReader implements FormatReader {
  readonly #info: CaptureInfo;
  #little = true;
  #interfaces: Interface[] = [];

  constructor(info: CaptureInfo) {
    this.#info = info;
  }

  lengthAt(view: DataView, at: number): number {
    if (view.getUint32(at) === BLOCK.section) this.#little = view.getUint32(at + 8, true) === BYTE_ORDER_MAGIC;
    const length = view.getUint32(at + 4, this.#little);
    return length % 4 === 0 ? length : Number.NaN;
  }

  read(view: DataView, at: number, length: number, record: PacketRecord): boolean {
    const type = view.getUint32(at, this.#little);
    const end = at + length - 4;
    if (type === BLOCK.packet || type === BLOCK.oldPacket) return this.#packet(view, type, at, end, record);
    if (type === BLOCK.interface && length >= 20) this.#interface(view, at, end);
    if (type === BLOCK.section) {
      this.#interfaces = [];
      const name = this.#option(view, at + 24, end, OPTION.application, 0);
      if (name > 0) this.#info.application = record.bytes.toString('utf8', name, name + this.#lengthBefore(view, name));
    }
    return false;
  }

  #lengthBefore(view: DataView, valueAt: number): number {
    return view.getUint16(valueAt - 2, this.#little);
  }

  /** Where an option's value is, or −1. */
  #option(view: DataView, start: number, end: number, code: number, leastBytes: number): number {
    for (let at = start + 4; at <= end; at += 4 + paddedTo4(this.#lengthBefore(view, at))) {
      const length = this.#lengthBefore(view, at);
      if (view.getUint16(at - 4, this.#little) === code && length >= leastBytes && at + length <= end) return at;
    }
    return -1;
  }

  #interface(view: DataView, at: number, end: number): void {
    const resolutionAt = this.#option(view, at + 16, end, OPTION.stampResolution, 1);
    const offsetAt = this.#option(view, at + 16, end, OPTION.stampOffset, 8);
    const resolution = resolutionAt < 0 ? 6 : view.getUint8(resolutionAt);
    this.#interfaces.push({
      linkType: view.getUint16(at + 8, this.#little),
      ticksPerS: (resolution & 0x80 ? 2n : 10n) ** BigInt(resolution & 0x7f),
      offsetS: offsetAt < 0 ? 0n : view.getBigInt64(offsetAt, this.#little),
    });
  }

  #packet(view: DataView, type: number, at: number, end: number, record: PacketRecord): boolean {
    const little = this.#little;
    if (at + PACKET_DATA_AT > end) return false;
    const from =
      this.#interfaces[type === BLOCK.packet ? view.getUint32(at + 8, little) : view.getUint16(at + 8, little)];
    const capturedBytes = view.getUint32(at + 20, little);
    record.start = at + PACKET_DATA_AT;
    record.end = record.start + capturedBytes;
    if (!from || record.end > end) return false;
    const high = view.getUint32(at + 12, little);
    const low = view.getUint32(at + 16, little);
    from.base ??= this.#baseAt(from, high, low);
    const { base } = from;
    record.atNs = (base.atNs + Math.round(((high - base.high) * 2 ** 32 + (low - base.low)) * base.tickNs)) as Ns;
    record.linkType = from.linkType;
    const optionsAt = record.start + paddedTo4(capturedBytes);
    const flagsAt = this.#option(view, optionsAt, end, OPTION.flags, 4);
    const leadAt = this.#option(view, optionsAt, end, OPTION.kernelLead, 8);
    record.direction = flagsAt < 0 ? DIRECTION.unknown : view.getUint32(flagsAt, little) & 3;
    record.kernelNs = leadAt < 0 ? Number.NaN : record.atNs - view.getFloat64(leadAt, little);
    return true;
  }

  #baseAt({ ticksPerS, offsetS }: Interface, high: number, low: number): NonNullable<Interface['base']> {
    const ticks = (BigInt(high) << 32n) + BigInt(low) + offsetS * ticksPerS;
    const unixNs = (ticks * 1_000_000_000n) / ticksPerS;
    this.#info.originUnixMs ??= Number(unixNs / 1_000_000n);
    const atNs = Number(unixNs - BigInt(this.#info.originUnixMs) * 1_000_000n);
    return { high, low, atNs, tickNs: NS_PER_S / Number(ticksPerS) };
  }
}
