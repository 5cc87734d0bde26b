// Turns recorded packets into the bytes of a pcapng file, inside made-up IP and UDP or TCP headers.
import ipaddr from 'ipaddr.js';
import { INSTRUMENT } from '../instrument.ts';
import type { RecordedPacket } from '../lines/line.ts';
import { BLOCK, BYTE_ORDER_MAGIC, DIRECTION, IP_PROTOCOL, LINK_RAW_IP, OPTION, paddedTo4 } from './pcapng.ts';

const PACKET_DATA_AT = 28;
const MAX_SEGMENT_BYTES = 65_000;
const NANOSECONDS = 9;
const TCP_PUSH_ACK = 0x18;
/** Strays can come from any number of addresses. */
const MAX_REMEMBERED_ADDRESSES = 256;

function block(type: number, bodyBytes: number): Buffer {
  const length = 12 + bodyBytes;
  const bytes = Buffer.allocUnsafe(length).fill(0);
  bytes.writeUInt32LE(type, 0);
  bytes.writeUInt32LE(length, 4);
  bytes.writeUInt32LE(length, length - 4);
  return bytes;
}

/** Returns where the option's value goes. */
function option(bytes: Buffer, at: number, code: number, valueBytes: number): number {
  return bytes.writeUInt16LE(valueBytes, bytes.writeUInt16LE(code, at));
}

/** RFC 1071 */
function checksum(bytes: Buffer, start: number, end: number, initial = 0): number {
  let sum = initial;
  for (let at = start; at < end; at++) sum += (at - start) & 1 ? bytes[at] : bytes[at] << 8;
  return 0xffff - (sum % 0xffff);
}

function asIpv6(address: Uint8Array): Uint8Array {
  return address.length === 16 ? address : Uint8Array.of(...new Uint8Array(10), 0xff, 0xff, ...address);
}

/** One for each file, since it numbers the bytes of each TCP connection. */
export class PcapngWriter {
  readonly #originHigh: number;
  readonly #originLow: number;
  readonly #addresses = new Map<string, Uint8Array>();
  readonly #tcpSent = new Map<string, number>();

  /** `startedUnixMs` is the wall time of nanosecond 0, a whole number. */
  constructor(startedUnixMs: number) {
    const originNs = BigInt(startedUnixMs) * 1_000_000n;
    this.#originHigh = Number(originNs >> 32n);
    this.#originLow = Number(originNs & 0xffff_ffffn);
  }

  /** What the file starts with. */
  header(): Uint8Array {
    const application = `${INSTRUMENT.name} ${INSTRUMENT.version}`;
    const section = block(BLOCK.section, 24 + paddedTo4(application.length));
    section.writeUInt32LE(BYTE_ORDER_MAGIC, 8);
    section.writeUInt16LE(1, 12);
    section.writeBigInt64LE(-1n, 16);
    section.write(application, option(section, 24, OPTION.application, application.length));
    const link = block(BLOCK.interface, 20);
    link.writeUInt16LE(LINK_RAW_IP, 8);
    link[option(link, 16, OPTION.stampResolution, 1)] = NANOSECONDS;
    return Buffer.concat([section, link]);
  }

  /** The bytes to append for one packet. */
  packet(packet: RecordedPacket): Uint8Array {
    const { payload } = packet;
    if (packet.transport === 'udp' || payload.length <= MAX_SEGMENT_BYTES) return this.#packetBlock(packet);
    return Buffer.concat(
      [payload.subarray(0, MAX_SEGMENT_BYTES), payload.subarray(MAX_SEGMENT_BYTES)].map((part) =>
        this.packet({ ...packet, payload: part }),
      ),
    );
  }

  #packetBlock(packet: RecordedPacket): Buffer {
    const source = this.#addressBytes(packet.source.address);
    const destination = this.#addressBytes(packet.destination.address);
    const ipv6 = source.length + destination.length > 8;
    const ipBytes = ipv6 ? 40 : 20;
    const carriedBytes = (packet.transport === 'udp' ? 8 : 20) + packet.payload.length;
    const dataBytes = ipBytes + carriedBytes;
    const bytes = block(BLOCK.packet, 32 + paddedTo4(dataBytes) + (packet.kernelNs === undefined ? 0 : 12));
    const low = this.#originLow + Math.round(packet.atNs);
    bytes.writeUInt32LE(this.#originHigh + Math.floor(low / 2 ** 32), 12);
    bytes.writeUInt32LE(low >>> 0, 16);
    bytes.writeUInt32LE(dataBytes, 20);
    bytes.writeUInt32LE(dataBytes, 24);

    const protocol = IP_PROTOCOL[packet.transport];
    if (ipv6) writeIpv6(bytes, asIpv6(source), asIpv6(destination), protocol, carriedBytes);
    else writeIpv4(bytes, source, destination, protocol, carriedBytes);
    this.#writeTransport(bytes, PACKET_DATA_AT + ipBytes, carriedBytes, ipv6, packet);

    const flagsAt = option(bytes, PACKET_DATA_AT + paddedTo4(dataBytes), OPTION.flags, 4);
    bytes[flagsAt] = DIRECTION[packet.direction];
    if (packet.kernelNs !== undefined)
      bytes.writeDoubleLE(packet.atNs - packet.kernelNs, option(bytes, flagsAt + 4, OPTION.kernelLead, 8));
    return bytes;
  }

  #writeTransport(bytes: Buffer, at: number, length: number, ipv6: boolean, packet: RecordedPacket): void {
    const { source, destination, payload, transport } = packet;
    bytes.writeUInt16BE(source.port, at);
    bytes.writeUInt16BE(destination.port, at + 2);
    bytes.set(payload, at + length - payload.length);
    if (transport === 'udp') {
      bytes.writeUInt16BE(length, at + 4);
      // Over IPv4 a checksum is optional, and nearly every packet is of this kind.
      if (!ipv6) return;
    } else {
      const ends = [source, destination].map(({ address, port }) => `${address} ${port}`);
      const sequence = this.#tcpSent.get(ends.join()) ?? 1;
      this.#tcpSent.set(ends.join(), (sequence + payload.length) >>> 0);
      bytes.writeUInt32BE(sequence, at + 4);
      bytes.writeUInt32BE(this.#tcpSent.get(ends.reverse().join()) ?? 1, at + 8);
      bytes.set([5 << 4, TCP_PUSH_ACK, 0xff, 0xff], at + 12);
    }
    // The addresses end the IP header, so they and the segment are summed in one stretch.
    const sum = checksum(bytes, at - (ipv6 ? 32 : 8), at + length, IP_PROTOCOL[transport] + length);
    bytes.writeUInt16BE(sum, at + (transport === 'udp' ? 6 : 16));
  }

  #addressBytes(address: string): Uint8Array {
    let bytes = this.#addresses.get(address);
    if (bytes) return bytes;
    if (this.#addresses.size >= MAX_REMEMBERED_ADDRESSES) this.#addresses.clear();
    bytes = Uint8Array.from(ipaddr.process(address).toByteArray());
    this.#addresses.set(address, bytes);
    return bytes;
  }
}

function writeIpv4(bytes: Buffer, from: Uint8Array, to: Uint8Array, protocol: number, carriedBytes: number): void {
  const at = PACKET_DATA_AT;
  bytes[at] = 0x45;
  bytes.writeUInt16BE(20 + carriedBytes, at + 2);
  bytes[at + 8] = 64;
  bytes[at + 9] = protocol;
  bytes.set(from, at + 12);
  bytes.set(to, at + 16);
  bytes.writeUInt16BE(checksum(bytes, at, at + 20), at + 10);
}

function writeIpv6(bytes: Buffer, from: Uint8Array, to: Uint8Array, protocol: number, carriedBytes: number): void {
  const at = PACKET_DATA_AT;
  bytes[at] = 0x60;
  bytes.writeUInt16BE(carriedBytes, at + 4);
  bytes[at + 6] = protocol;
  bytes[at + 7] = 64;
  bytes.set(from, at + 8);
  bytes.set(to, at + 24);
}
