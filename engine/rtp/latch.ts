import type { Endpoint } from '../lines/line.ts';

export function sameEndpoint(one: Endpoint, other: Endpoint | undefined): boolean {
  return one.port === other?.port && one.address === other.address;
}

/**
 * Chooses whose packets are the far end's. Media may come from a port that the SDP does not name, but once a source is
 * chosen only the named one can displace it, so a stray packet cannot become the response.
 */
export class Latch {
  #named: Endpoint | undefined;
  #chosen: Endpoint | undefined;

  expect(remote: Endpoint): void {
    if (!sameEndpoint(remote, this.#named)) this.#chosen = undefined;
    this.#named = remote;
  }

  /** For the source of a well-formed packet. Only audio in an agreed format can win the latch. */
  judge(source: Endpoint, agreedAudio: boolean): 'known' | 'new' | 'stray' {
    if (sameEndpoint(source, this.#chosen)) return 'known';
    const plausible = this.#chosen ? sameEndpoint(source, this.#named) : source.address === this.#named?.address;
    if (!plausible || !agreedAudio) return 'stray';
    this.#chosen = source;
    return 'new';
  }
}
