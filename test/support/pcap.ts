// Writes capture files as other programs do. It shares no code with Turnscope's own reader or writer.
import ipaddr from 'ipaddr.js';

export interface Sent {
  readonly atMs: number;
  /** Such as `192.0.2.1:5060` or `[2001:db8::1]:5060`. */
  readonly from: string;
  readonly to: string;
  readonly payload: Uint8Array;
  /** Makes it a TCP segment. */
  readonly tcpSequence?: number;
}

const u16 = (value: number): number[] => [(value >> 8) & 0xff, value & 0xff];
const u32 = (value: number): number[] => [...u16(value >>> 16), ...u16(value)];
const zeros = (count: number): number[] => new Array(count).fill(0);
const etherType = (ipv6: boolean): number[] => u16(ipv6 ? 0x86dd : 0x0800);

export const LINKS = {
  ethernet: { type: 1, header: (ipv6: boolean) => [...zeros(12), ...etherType(ipv6)] },
  vlan: { type: 1, header: (ipv6: boolean) => [...zeros(12), 0x81, 0, 0, 7, ...etherType(ipv6)] },
  'double vlan': {
    type: 1,
    header: (ipv6: boolean) => [...zeros(12), 0x88, 0xa8, 0, 3, 0x81, 0, 0, 7, ...etherType(ipv6)],
  },
  loopback: { type: 0, header: (ipv6: boolean) => [ipv6 ? 30 : 2, 0, 0, 0] },
  'OpenBSD loopback': { type: 108, header: (ipv6: boolean) => u32(ipv6 ? 24 : 2) },
  raw: { type: 101, header: () => [] },
  cooked: { type: 113, header: (ipv6: boolean) => [0, 0, 0, 1, 0, 6, ...zeros(8), ...etherType(ipv6)] },
  'cooked v2': { type: 276, header: (ipv6: boolean) => [...etherType(ipv6), ...zeros(6), 0, 1, 0, 6, ...zeros(8)] },
  'Wi-Fi': { type: 105, header: () => zeros(24) },
};

export interface Layout {
  readonly link?: keyof typeof LINKS;
  readonly format?: 'pcap' | 'pcap-ns' | 'pcapng';
  readonly bigEndian?: boolean;
  /** Longer IP payloads go in fragments of this many bytes, a multiple of 8, the last first. */
  readonly fragmentBytes?: number;
  readonly snapBytes?: number;
}

const START_UNIX_S = 1_750_000_000;
const ends = new Map<string, { address: number[]; port: number[] }>();

function endOf(text: string): { address: number[]; port: number[] } {
  const [, address = '', port] = ends.has(text) ? [] : (/^\[?(.*?)\]?:(\d+)$/.exec(text) ?? []);
  const end = ends.get(text) ?? { address: ipaddr.parse(address).toByteArray(), port: u16(Number(port)) };
  ends.set(text, end);
  return end;
}

function framesOf(sent: Sent, id: number, { link = 'ethernet', fragmentBytes = 65_536 }: Layout): Buffer[] {
  const [from, to] = [endOf(sent.from), endOf(sent.to)];
  const [ipv6, tcp] = [from.address.length === 16, sent.tcpSequence !== undefined];
  const protocol = tcp ? 6 : 17;
  const transport = tcp
    ? [...u32(sent.tcpSequence ?? 0), ...zeros(4), 0x50, 0x18, 0xff, 0xff, ...zeros(4)]
    : [...u16(8 + sent.payload.length), 0, 0];
  const body = Buffer.concat([Buffer.from([...from.port, ...to.port, ...transport]), sent.payload]);
  const frames: Buffer[] = [];
  for (let at = 0; at < body.length; at += fragmentBytes) {
    const part = body.subarray(at, at + fragmentBytes);
    const more = Number(at + part.length < body.length);
    const extension = part.length < body.length ? [protocol, 0, ...u16(at | more), ...u32(id)] : [];
    const ip = ipv6
      ? [0x60, 0, 0, 0, ...u16(extension.length + part.length), extension.length > 0 ? 44 : protocol, 64]
      : [0x45, 0, ...u16(20 + part.length), ...u16(id), ...u16((more << 13) | (at >> 3)), 64, protocol, 0, 0];
    const head = [...LINKS[link].header(ipv6), ...ip, ...from.address, ...to.address, ...(ipv6 ? extension : [])];
    frames.unshift(Buffer.concat([Buffer.from(head), part]));
  }
  return frames;
}

function words(values: readonly number[], { bigEndian }: Layout): Buffer {
  const bytes = Buffer.from(Uint32Array.from(values).buffer);
  return bigEndian ? bytes.swap32() : bytes;
}

/** Two 16-bit fields as one word. */
const halves = (first: number, second: number, { bigEndian }: Layout): number =>
  bigEndian ? first * 0x1_0000 + second : second * 0x1_0000 + first;

function block(type: number, fields: readonly number[], data: Buffer, layout: Layout): Buffer[] {
  const padding = Buffer.alloc(-data.length & 3);
  const length = 12 + 4 * fields.length + data.length + padding.length;
  return [words([type, length, ...fields], layout), data, padding, words([length], layout)];
}

export function captureHeader(layout: Layout = {}): Buffer {
  const { type } = LINKS[layout.link ?? 'ethernet'];
  if (layout.format !== 'pcapng')
    return words(
      [layout.format === 'pcap-ns' ? 0xa1b23c4d : 0xa1b2c3d4, halves(2, 4, layout), 0, 0, 65_535, type],
      layout,
    );
  return Buffer.concat([
    ...block(0x0a0d0d0a, [0x1a2b3c4d, halves(1, 0, layout), -1, -1], Buffer.alloc(0), layout),
    ...block(1, [halves(type, 0, layout), 0], Buffer.alloc(0), layout),
  ]);
}

/** In the order of their stamps. */
export function captureRecords(packets: readonly Sent[], layout: Layout = {}): Buffer {
  const records = packets
    .toSorted((one, other) => one.atMs - other.atMs)
    .flatMap((sent, id) =>
      framesOf(sent, id, layout).flatMap((frame) => {
        const kept = frame.subarray(0, layout.snapBytes);
        const us = START_UNIX_S * 1e6 + Math.round(sent.atMs * 1000);
        if (layout.format === 'pcapng')
          return block(6, [0, Math.floor(us / 2 ** 32), us % 2 ** 32, kept.length, frame.length], kept, layout);
        const fraction = (us % 1e6) * (layout.format === 'pcap-ns' ? 1000 : 1);
        return [words([Math.floor(us / 1e6), fraction, kept.length, frame.length], layout), kept];
      }),
    );
  return Buffer.concat(records);
}

export function captureBytes(packets: readonly Sent[], layout: Layout = {}): Buffer {
  return Buffer.concat([captureHeader(layout), captureRecords(packets, layout)]);
}
