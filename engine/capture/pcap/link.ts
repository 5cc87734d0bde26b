// Finds the IP packet inside a link layer's frame. The numbers are from tcpdump.org's list of link types.
import { uint16At } from '../../rtp/packet.ts';
import { LINK_RAW_IP } from '../pcapng.ts';

const ETHER_TYPE = { ipv4: 0x0800, ipv6: 0x86dd, vlan: 0x8100, outerVlan: 0x88a8, oldOuterVlan: 0x9100 } as const;

/** Gives where the IP header starts, or −1 for a frame that carries something else. */
type LinkLayer = (bytes: Uint8Array, start: number, end: number) => number;

function fixed(headerBytes: number): LinkLayer {
  return (_, start) => start + headerBytes;
}

function typed(typeAt: number, headerBytes: number): LinkLayer {
  return (bytes, start, end) => {
    let type = uint16At(bytes, start + typeAt);
    for (let at = start + headerBytes; at < end; at += 4) {
      if (type === ETHER_TYPE.ipv4 || type === ETHER_TYPE.ipv6) return at;
      if (type !== ETHER_TYPE.vlan && type !== ETHER_TYPE.outerVlan && type !== ETHER_TYPE.oldOuterVlan) break;
      type = uint16At(bytes, at + 2);
    }
    return -1;
  };
}

export const ETHERNET = typed(12, 14);
const LOOPBACK = fixed(4);
const RAW = fixed(0);

export const LINK_LAYERS: ReadonlyMap<number, LinkLayer> = new Map([
  [0, LOOPBACK],
  [1, ETHERNET],
  [12, RAW],
  [14, RAW],
  [LINK_RAW_IP, RAW],
  [108, LOOPBACK],
  [113, typed(14, 16)], // Linux cooked
  [228, RAW],
  [229, RAW],
  [276, typed(0, 20)], // Linux cooked, version 2
]);
