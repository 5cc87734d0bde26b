import { scopeOf } from '../lines/host-address.ts';
import type { Endpoint } from '../lines/line.ts';
import { type RtpFields, sequenceStep } from './packet.ts';

export function sameEndpoint(one: Endpoint, other: Endpoint | undefined): boolean {
  return one.port === other?.port && one.address === other.address;
}

/** Packets in a row that make a stream of a source which nothing has named. */
const PROBATION = 5;

/**
 * Chooses whose packets are the far end's. Media may come from a port that the SDP does not name, but once a source is
 * chosen only a better-named one can displace it, so a stray packet cannot become the response.
 */
export class Latch {
  #named: Endpoint | undefined;
  #peerAddress: string | undefined;
  #chosen: Endpoint | undefined;
  #chosenRank = 0;
  #throughNat = false;
  #onTrial:
    | { readonly source: Endpoint; readonly ssrc: number; readonly sequence: number; readonly run: number }
    | undefined;

  /** `peerAddress` is where the signalling comes from. */
  expect(remote: Endpoint, peerAddress?: string): void {
    if (!sameEndpoint(remote, this.#named)) {
      this.#chosen = undefined;
      this.#chosenRank = 0;
      this.#throughNat = false;
    }
    this.#named = remote;
    this.#peerAddress = peerAddress;
  }

  /** Where to send: to the SDP's address, unless that is private and the media comes from a public one. */
  get destination(): Endpoint | undefined {
    return this.#throughNat ? this.#chosen : this.#named;
  }

  /** For the source of a well-formed packet. Only audio in an agreed format can win the latch. */
  judge(source: Endpoint, packet: RtpFields, agreedAudio: boolean): 'known' | 'new' | 'stray' {
    if (sameEndpoint(source, this.#chosen)) return 'known';
    const rank = agreedAudio ? this.#rank(source, packet) : 0;
    if (rank <= this.#chosenRank) return 'stray';
    this.#chosen = source;
    this.#chosenRank = rank;
    this.#throughNat = this.#behindNat(source);
    return 'new';
  }

  /** Whether RTCP from here is the far end's. */
  knows({ address }: Endpoint): boolean {
    return address === this.#named?.address || address === this.#chosen?.address;
  }

  #rank(source: Endpoint, packet: RtpFields): number {
    if (sameEndpoint(source, this.#named)) return 4;
    if (source.address === this.#named?.address) return 3;
    if (source.address === this.#peerAddress) return 2;
    return this.#behindNat(source) && this.#passesProbation(source, packet) ? 1 : 0;
  }

  #behindNat(source: Endpoint): boolean {
    return (
      this.#named !== undefined && scopeOf(this.#named.address) !== 'public' && scopeOf(source.address) === 'public'
    );
  }

  #passesProbation(source: Endpoint, { ssrc, sequence }: RtpFields): boolean {
    const last = this.#onTrial;
    const follows =
      last && sameEndpoint(source, last.source) && last.ssrc === ssrc && sequenceStep(last.sequence, sequence) === 1;
    this.#onTrial = { source, ssrc, sequence, run: follows ? last.run + 1 : 1 };
    return this.#onTrial.run >= PROBATION;
  }
}
