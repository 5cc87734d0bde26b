// From captured frames to what UDP and TCP carried in them.
import ipaddr from 'ipaddr.js';
import type { Endpoint } from '../../lines/line.ts';
import { uint16At, uint32At } from '../../rtp/packet.ts';
import { IP_PROTOCOL } from '../pcapng.ts';
import { Fragments } from './fragments.ts';
import { ETHERNET, LINK_LAYERS } from './link.ts';
import type { PacketRecord } from './record.ts';

/** Hop-by-hop options, routing and destination options, which all count their length alike. */
const IPV6_EXTENSIONS = [0, 43, 60];
const IPV6_FRAGMENT = 44;
const VXLAN_PORT = 4789;
/** Before an IP header, which bounds how deep tunnels nest. */
const MOST_HEADER_BYTES = 500;

/** A UDP datagram or a TCP segment. The same object is filled again for each. */
export interface Datagram {
  record: PacketRecord;
  /** In the record's bytes: the source address, with the destination's right after it. */
  addressesAt: number;
  addressBytes: number;
  sourcePort: number;
  destinationPort: number;
  transport: 'udp' | 'tcp';
  tcpSequence: number;
  /** The payload. It lies in the record's bytes, unless it came in fragments. */
  bytes: Buffer;
  start: number;
  end: number;
  /** The capture kept only the first part of it. */
  truncated: boolean;
}

export interface Path {
  readonly source: Endpoint;
  readonly destination: Endpoint;
}

export function pathOf({ record, addressesAt, addressBytes, sourcePort, destinationPort }: Datagram): Path {
  const address = (at: number): string =>
    plainAddress(ipaddr.fromByteArray([...record.bytes.subarray(at, at + addressBytes)]).toString());
  return {
    source: { address: address(addressesAt), port: sourcePort },
    destination: { address: address(addressesAt + addressBytes), port: destinationPort },
  };
}

/** One spelling for each address. Other text stays as it is. */
export function plainAddress(text: string): string {
  return text.includes(':') && ipaddr.isValid(text) ? ipaddr.process(text).toString() : text;
}

export function endpointText({ address, port }: Endpoint): string {
  return address.includes(':') ? `[${address}]:${port}` : `${address}:${port}`;
}

/** RFC 7348 §5. Clouds mirror traffic in it, and containers on different hosts talk through it. */
function isVxlan(bytes: Uint8Array, udpAt: number): boolean {
  return uint16At(bytes, udpAt + 2) === VXLAN_PORT && bytes[udpAt + 8] === 0x08;
}

export class DatagramReader {
  readonly unknownLinkTypes = new Set<number>();
  readonly #take: (datagram: Datagram) => void;
  readonly #fragments = new Fragments();
  #datagram: Datagram | undefined;

  constructor(take: (datagram: Datagram) => void) {
    this.#take = take;
  }

  read(record: PacketRecord): void {
    const { bytes, end } = record;
    const link = LINK_LAYERS.get(record.linkType);
    if (!link) this.unknownLinkTypes.add(record.linkType);
    else this.#ip(record, link(bytes, record.start, end));
  }

  #ip(record: PacketRecord, at: number): void {
    const { bytes, end } = record;
    if (at < 0 || at > record.start + MOST_HEADER_BYTES || at + 20 > end) return;
    this.#datagram ??= blankDatagram(record);
    if (bytes[at] >> 4 === 4) this.#ipv4(this.#datagram, at);
    else if (bytes[at] >> 4 === 6 && at + 40 <= end) this.#ipv6(this.#datagram, at);
  }

  #ipv4(datagram: Datagram, at: number): void {
    const { bytes, end: capturedEnd } = datagram.record;
    datagram.addressesAt = at + 12;
    datagram.addressBytes = 4;
    const start = at + 4 * (bytes[at] & 0x0f);
    // A length of 0 is left for the network card to fill in.
    const end = at + (uint16At(bytes, at + 2) || capturedEnd - at);
    const fragment = uint16At(bytes, at + 6) & 0x3fff;
    if (fragment === 0) this.#carried(datagram, bytes[at + 9], bytes, start, end, capturedEnd);
    else
      this.#fragment(
        datagram,
        bytes[at + 9],
        uint16At(bytes, at + 4),
        8 * (fragment & 0x1fff),
        fragment < 0x2000,
        start,
        end,
      );
  }

  #ipv6(datagram: Datagram, at: number): void {
    const { bytes, end: capturedEnd } = datagram.record;
    datagram.addressesAt = at + 8;
    datagram.addressBytes = 16;
    const end = at + 40 + uint16At(bytes, at + 4);
    let protocol = bytes[at + 6];
    let start = at + 40;
    while (IPV6_EXTENSIONS.includes(protocol) && start + 8 <= capturedEnd) {
      protocol = bytes[start];
      start += 8 + 8 * bytes[start + 1];
    }
    const place = uint16At(bytes, start + 2);
    if (protocol !== IPV6_FRAGMENT) this.#carried(datagram, protocol, bytes, start, end, capturedEnd);
    else this.#fragment(datagram, bytes[start], uint32At(bytes, start + 4), place & ~7, !(place & 1), start + 8, end);
  }

  #fragment(
    datagram: Datagram,
    protocol: number,
    id: number,
    offset: number,
    last: boolean,
    start: number,
    end: number,
  ): void {
    const { record, addressesAt, addressBytes } = datagram;
    if (end > record.end) return;
    const key = `${record.bytes.toString('hex', addressesAt, addressesAt + 2 * addressBytes)} ${protocol} ${id}`;
    const whole = this.#fragments.add(key, record.atNs, offset, record.bytes.subarray(start, end), last);
    if (whole) this.#carried(datagram, protocol, whole, 0, whole.length, whole.length);
  }

  #carried(datagram: Datagram, protocol: number, bytes: Buffer, at: number, end: number, capturedEnd: number): void {
    if (protocol === IP_PROTOCOL.udp && bytes === datagram.record.bytes && isVxlan(bytes, at)) {
      this.#ip(datagram.record, ETHERNET(bytes, at + 16, capturedEnd));
      return;
    }
    if (protocol === IP_PROTOCOL.udp) {
      datagram.transport = 'udp';
      datagram.start = at + 8;
    } else if (protocol === IP_PROTOCOL.tcp) {
      datagram.transport = 'tcp';
      datagram.start = at + Math.max(20, 4 * (bytes[at + 12] >> 4));
      datagram.tcpSequence = uint32At(bytes, at + 4);
    } else {
      return;
    }
    datagram.bytes = bytes;
    datagram.truncated = end > capturedEnd;
    datagram.end = Math.min(end, capturedEnd);
    datagram.sourcePort = uint16At(bytes, at);
    datagram.destinationPort = uint16At(bytes, at + 2);
    if (datagram.start < datagram.end) this.#take(datagram);
  }
}

function blankDatagram(record: PacketRecord): Datagram {
  return {
    record,
    addressesAt: 0,
    addressBytes: 4,
    sourcePort: 0,
    destinationPort: 0,
    transport: 'udp',
    tcpSequence: 0,
    bytes: record.bytes,
    start: 0,
    end: 0,
    truncated: false,
  };
}
