// From the times that markers took, to what can be said of a phone.
import { percentile, tidy } from '../../engine/statistics.ts';
import type { Characterisation } from '../device/characterise.ts';
import type { Interval, PhoneDelays } from './record.ts';

export interface Crossings {
  /** From the interface's output to the RTP socket, and from the socket to its input. */
  readonly sendMs: number;
  readonly receiveMs: number;
  /** All that the line takes out: the interface's round trip, and any loudspeaker, microphone and air. */
  readonly takenOutMs: number;
}

/**
 * A device line times its output and its input by when the input reaches this host. Both instants are therefore late
 * by the input's share of the round trip, which is unknown. That shortens one crossing and lengthens the other alike.
 */
export function delaysOf(
  { sendMs, receiveMs, takenOutMs }: Crossings,
  { uncertaintyMs, uncharacterised }: Pick<Characterisation, 'uncertaintyMs' | 'uncharacterised'>,
): PhoneDelays {
  const totalMs = sendMs + receiveMs;
  const between = (lowMs: number, highMs: number): Interval => ({
    low_ms: uncharacterised ? 0 : tidy(Math.max(0, lowMs - uncertaintyMs)),
    high_ms: tidy(Math.min(highMs, totalMs) + uncertaintyMs),
  });
  return {
    send: between(sendMs, sendMs + takenOutMs),
    receive: between(receiveMs - takenOutMs, receiveMs),
    total_ms: tidy(totalMs),
  };
}

export function medianDelays(all: readonly PhoneDelays[]): PhoneDelays {
  const median = (of: (delays: PhoneDelays) => number): number => percentile(all.map(of), 50);
  const interval = (way: 'send' | 'receive'): Interval => ({
    low_ms: median((delays) => delays[way].low_ms),
    high_ms: median((delays) => delays[way].high_ms),
  });
  return { send: interval('send'), receive: interval('receive'), total_ms: median(({ total_ms }) => total_ms) };
}
