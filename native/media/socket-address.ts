// Addresses cross to the media loop as Linux's sockaddr_in and sockaddr_in6, so that it has nothing to convert.
import ipaddr from 'ipaddr.js';

export interface SocketAddress {
  readonly address: string;
  readonly port: number;
}

export const AF_INET = 2;
export const AF_INET6 = 10;
export const SOCKADDR_BYTES = 28;

export function packAddress({ address, port }: SocketAddress): Uint8Array {
  const octets = ipaddr.parse(address).toByteArray();
  const packed = new Uint8Array(SOCKADDR_BYTES);
  packed.set([octets.length === 4 ? AF_INET : AF_INET6, 0, port >> 8, port & 0xff]);
  packed.set(octets, octets.length === 4 ? 4 : 8);
  return packed;
}

export function unpackAddress(packed: Uint8Array): SocketAddress {
  const octets = packed[0] === AF_INET ? packed.subarray(4, 8) : packed.subarray(8, 24);
  return { address: ipaddr.fromByteArray([...octets]).toString(), port: (packed[2] << 8) | packed[3] };
}

/** Converts one socket's peer, which seldom changes, only when it does. */
export class LastPeer {
  #packed: Uint8Array = new Uint8Array(SOCKADDR_BYTES);
  #address: SocketAddress = { address: '', port: 0 };

  pack(peer: SocketAddress): Uint8Array {
    if (peer.address !== this.#address.address || peer.port !== this.#address.port) this.#remember(peer);
    return this.#packed;
  }

  unpack(packed: Uint8Array): SocketAddress {
    const compared = packed[0] === AF_INET ? 8 : 24;
    let same = 0;
    while (same < compared && packed[same] === this.#packed[same]) same++;
    if (same < compared) this.#remember(unpackAddress(packed));
    return this.#address;
  }

  #remember({ address, port }: SocketAddress): void {
    this.#address = { address, port };
    this.#packed = packAddress(this.#address);
  }
}
