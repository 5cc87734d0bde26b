import type { Endpoint } from '../lines/line.ts';
import { hostAndPort, scopeOf } from '../network/host-address.ts';
import type { Ns } from '../time.ts';
import { type RtpFields, sequenceStep } from './packet.ts';

function sameEndpoint(one: Endpoint, other: Endpoint | undefined): boolean {
  return one.port === other?.port && one.address === other.address;
}

/** Packets in a row that make a stream of a source which the SDP does not name (RFC 3550 §A.1). */
const PROBATION = 5;
/** A stream's numbers lie this close together, also where packets are lost or overtake one another. */
const NEAR = 16;
const MOST_ON_TRIAL = 16;
const NAMED = 4;

export interface Arrival {
  readonly bytes: Uint8Array;
  readonly source: Endpoint;
  readonly atNs: Ns;
  readonly kernelNs: Ns | undefined;
}

interface Trial extends Pick<RtpFields, 'ssrc' | 'sequence'> {
  readonly arrivals: readonly Arrival[];
}

export interface Win {
  /** The source's packets so far, with their own stamps, since the first may carry the onset. */
  readonly arrivals: readonly Arrival[];
  /** The source that had been taken for the far end's. */
  readonly displaced: Endpoint | undefined;
}

/**
 * Chooses whose packets are the far end's. Media may come from a port that the SDP does not name, but then it must be
 * a stream, and a better-named source displaces it, so a stray packet cannot become the response.
 */
export class Latch {
  #named: Endpoint | undefined;
  #peerAddress: string | undefined;
  #chosen: Endpoint | undefined;
  #chosenRank = 0;
  #throughNat = false;
  readonly #trials = new Map<string, Trial>();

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

  holds(source: Endpoint): boolean {
    return sameEndpoint(source, this.#chosen);
  }

  /** Takes audio in an agreed format from another source than the chosen one, and says if that is chosen now. */
  contest(arrival: Arrival, packet: RtpFields): Win | undefined {
    const { source } = arrival;
    const rank = this.#rank(source);
    if (rank <= this.#chosenRank) return undefined;
    const arrivals = rank === NAMED ? [arrival] : this.#onTrial(arrival, packet);
    if (rank < NAMED && arrivals.length < PROBATION) return undefined;
    const displaced = this.#chosen;
    this.#chosen = source;
    this.#chosenRank = rank;
    this.#throughNat = this.#behindNat(source);
    this.#trials.clear();
    return { arrivals, displaced };
  }

  /** Whether RTCP from here is the far end's. */
  knows({ address }: Endpoint): boolean {
    return address === this.#named?.address || address === this.#chosen?.address;
  }

  #rank(source: Endpoint): number {
    if (sameEndpoint(source, this.#named)) return NAMED;
    if (source.address === this.#named?.address) return 3;
    if (source.address === this.#peerAddress) return 2;
    return this.#behindNat(source) ? 1 : 0;
  }

  #behindNat(source: Endpoint): boolean {
    return (
      this.#named !== undefined && scopeOf(this.#named.address) !== 'public' && scopeOf(source.address) === 'public'
    );
  }

  #onTrial(arrival: Arrival, { ssrc, sequence }: RtpFields): readonly Arrival[] {
    const key = hostAndPort(arrival.source);
    const last = this.#trials.get(key);
    const step = last?.ssrc === ssrc ? Math.abs(sequenceStep(last.sequence, sequence)) : Number.NaN;
    if (last && step === 0) return last.arrivals;
    if (!last && this.#trials.size === MOST_ON_TRIAL) this.#trials.clear();
    const arrivals = [
      ...(last && step <= NEAR ? last.arrivals : []),
      { ...arrival, bytes: Uint8Array.from(arrival.bytes) },
    ];
    this.#trials.set(key, { ssrc, sequence, arrivals });
    return arrivals;
  }
}
