// Puts fragmented IP packets together again (RFC 791 §3.2, RFC 8200 §4.5). Large SIP messages over UDP need it.
import { NS_PER_S, type Ns } from '../../time.ts';

/** Identifiers are used again, so an old fragment must not join a new packet. */
const LIFETIME_NS = 30 * NS_PER_S;
const MOST_UNFINISHED = 256;
const MOST_PARTS = 128;

interface Unfinished {
  readonly sinceNs: Ns;
  readonly parts: Map<number, Buffer>;
  totalBytes?: number;
}

export class Fragments {
  readonly #unfinished = new Map<string, Unfinished>();

  /** Gives the whole payload once its last missing part has come. */
  add(key: string, atNs: Ns, offset: number, part: Uint8Array, last: boolean): Buffer | undefined {
    let packet = this.#unfinished.get(key);
    if (!packet || atNs - packet.sinceNs > LIFETIME_NS || packet.parts.size >= MOST_PARTS) {
      const [oldest] = this.#unfinished.keys();
      if (this.#unfinished.size >= MOST_UNFINISHED) this.#unfinished.delete(oldest);
      packet = { sinceNs: atNs, parts: new Map() };
      this.#unfinished.set(key, packet);
    }
    packet.parts.set(offset, Buffer.from(part));
    if (last) packet.totalBytes = offset + part.length;
    const whole = joined(packet);
    if (whole) this.#unfinished.delete(key);
    return whole;
  }
}

function joined({ parts, totalBytes }: Unfinished): Buffer | undefined {
  if (totalBytes === undefined) return undefined;
  const inOrder: Buffer[] = [];
  for (let at = 0; at < totalBytes;) {
    const part = parts.get(at);
    if (!part?.length) return undefined;
    inOrder.push(part);
    at += part.length;
  }
  return Buffer.concat(inOrder, totalBytes);
}
