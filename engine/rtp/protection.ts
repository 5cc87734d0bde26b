import type { TimedSocket } from '../../native/media/media-loop.ts';
import type { SrtpStream } from './srtp.ts';
import type { SrtpKey, SrtpKeys } from './srtp-keys.ts';

/** A session's encryption, if it has any. All above it sees plain packets. */
export class Protection {
  /** By key, since a re-INVITE that repeats one must not reset its counters or its replay window. */
  readonly #streams = new Map<string, SrtpStream>();
  #sending: SrtpStream | undefined;
  /** The newest first. Packets under the key before it may still be on their way. */
  #receiving: SrtpStream[] = [];

  async use(keys: SrtpKeys | undefined): Promise<void> {
    if (!keys) return;
    const { SrtpStream } = await import('./srtp.ts');
    const streamFor = (direction: string, key: SrtpKey): SrtpStream => {
      return this.#streams.getOrInsertComputed(direction + key.key, () => new SrtpStream(key));
    };
    this.#sending = streamFor('sending', keys.sending);
    this.#receiving = [...new Set([streamFor('receiving', keys.receiving), ...this.#receiving])].slice(0, 2);
  }

  /** The socket, encrypting whatever is sent on it. */
  over(socket: TimedSocket): TimedSocket {
    return {
      ...socket,
      sendAt: (dueNs, payload, peer, sent) =>
        socket.sendAt(dueNs, this.#sending?.protect(payload) ?? payload, peer, sent),
    };
  }

  /** Undefined for a packet that is not the far end's own. */
  open(bytes: Uint8Array): Uint8Array | undefined {
    const [current, previous] = this.#receiving;
    return current ? (current.unprotect(bytes) ?? previous?.unprotect(bytes)) : bytes;
  }
}
