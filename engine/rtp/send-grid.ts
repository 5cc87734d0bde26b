import type { HostNs } from '../../native/clock.ts';

const PERIOD_NS = 20_000_000;
/** Time enough for one send, so that no stream waits for another. */
const SPACING_NS = 25_000;
const PLACES = PERIOD_NS / SPACING_NS;
/** Two instances on one host should not want the same instants. */
const ORIGIN_NS = Math.floor(Math.random() * 4_000_000);

const users = new Uint16Array(PLACES);

export type Role = 'caller' | 'answerer';

export interface GridPlace {
  /** The first instant of this place at or after another. */
  from(earliestNs: HostNs): HostNs;
  release(): void;
}

/**
 * Gives a stream its place in the 20 ms period. Streams are packed side by side, so that the media loop wakes once for
 * them all; those that answer take the other half of the period from those that call.
 */
export function takeGridPlace(role: Role): GridPlace {
  const place = users.indexOf(Math.min(...users));
  const phaseNs = ORIGIN_NS + place * SPACING_NS + (role === 'answerer' ? PERIOD_NS / 2 : 0);
  users[place]++;
  return {
    from: (earliestNs) => (Math.ceil((earliestNs - phaseNs) / PERIOD_NS) * PERIOD_NS + phaseNs) as HostNs,
    release: () => void users[place]--,
  };
}
