// Asks a STUN server how a socket looks from outside (RFC 8489 §5, §14.2).
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import ipaddr from 'ipaddr.js';
import { hostNow } from '../../native/clock.ts';
import type { TimedSocket } from '../../native/media/media-loop.ts';
import { CallError } from '../errors.ts';
import type { Endpoint } from '../lines/line.ts';
import { resolveHost } from '../network/host-address.ts';
import { uint16At } from './packet.ts';

const BINDING_REQUEST = [0x00, 0x01, 0x00, 0x00, 0x21, 0x12, 0xa4, 0x42];
const BINDING_SUCCESS = 0x0101;
const XOR_MAPPED_ADDRESS = 0x0020;
const HEADER_BYTES = 20;
const STUN_PORT = 3478;
const WAITS_MS = [500, 1000, 2000];

/** The address in a response, if it answers this request. */
export function mappedAddress(response: Uint8Array, request: Uint8Array): Endpoint | undefined {
  const mask = request.subarray(4, HEADER_BYTES);
  if (uint16At(response, 0) !== BINDING_SUCCESS || !mask.every((byte, at) => byte === response[4 + at]))
    return undefined;
  for (let at = HEADER_BYTES; at + 4 <= response.length; at += 4 + 4 * Math.ceil(uint16At(response, at + 2) / 4)) {
    const octets = response.subarray(at + 8, at + 4 + uint16At(response, at + 2));
    if (uint16At(response, at) !== XOR_MAPPED_ADDRESS || (octets.length !== 4 && octets.length !== 16)) continue;
    const address = ipaddr.fromByteArray([...octets].map((byte, index) => byte ^ mask[index])).toString();
    return { address, port: uint16At(response, at + 6) ^ uint16At(mask, 0) };
  }
  return undefined;
}

function stunServer(text: string): { host: string; port: number } {
  const [, host = text, port = STUN_PORT] = /^(?:stun:)?(\[.+\]|[^:]+)(?::(\d+))?$/.exec(text) ?? [];
  return { host, port: Number(port) };
}

export class StunQuery {
  readonly #request = Uint8Array.of(...BINDING_REQUEST, ...randomBytes(12));
  readonly #answered = new AbortController();
  #mapped: Endpoint | undefined;

  async ask(socket: TimedSocket, server: string): Promise<Endpoint> {
    const { host, port } = stunServer(server);
    const address = await resolveHost(host);
    for (const waitMs of WAITS_MS) {
      socket.sendAt(hostNow(), this.#request, { address, port }, () => {});
      await sleep(waitMs, undefined, { signal: this.#answered.signal }).catch(() => {});
      if (this.#mapped) return this.#mapped;
    }
    throw new CallError(
      `The STUN server ${server} did not answer. Check its address, or give --public-address instead.`,
    );
  }

  receive(bytes: Uint8Array): void {
    this.#mapped ??= mappedAddress(bytes, this.#request);
    if (this.#mapped) this.#answered.abort();
  }
}
