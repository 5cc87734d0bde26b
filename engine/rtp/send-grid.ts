import type { HostNs } from '../../native/clock.ts';

const PERIOD_NS = 20_000_000;
/** Time enough for a usual send. One that has to wake its receiver can take twice as long. */
const SPACING_NS = 25_000;
const PLACES = PERIOD_NS / SPACING_NS;
/** Places are taken a block at a time: every fourth at first, and those between only when there are many streams. */
const PASSES = [0, 2, 1, 3];
const PLACES_A_PASS = 20;
const PLACES_A_BLOCK = PASSES.length * PLACES_A_PASS;
/** Two instances on one host should not want the same instants. */
const ORIGIN_NS = Math.floor(Math.random() * 4_000_000);

const users = new Uint16Array(PLACES);

export type Role = 'caller' | 'answerer';

export interface GridPlace {
  /** The first instant of this place at or after another. */
  from(earliestNs: HostNs): HostNs;
  release(): void;
}

function placeOf(rank: number): number {
  const inBlock = rank % PLACES_A_BLOCK;
  return rank - inBlock + (inBlock % PLACES_A_PASS) * PASSES.length + PASSES[Math.floor(inBlock / PLACES_A_PASS)];
}

/**
 * Gives a stream its place in the 20 ms period. Streams are packed side by side, so that the media loop wakes once for
 * them all; those that answer take the other half of the period from those that call.
 */
export function takeGridPlace(role: Role): GridPlace {
  const rank = users.indexOf(Math.min(...users));
  const phaseNs = ORIGIN_NS + placeOf(rank) * SPACING_NS + (role === 'answerer' ? PERIOD_NS / 2 : 0);
  users[rank]++;
  return {
    from: (earliestNs) => (Math.ceil((earliestNs - phaseNs) / PERIOD_NS) * PERIOD_NS + phaseNs) as HostNs,
    release: () => void users[rank]--,
  };
}
