// What a network profile did to a call's RTP. SIP does not cross it, and the agent is not to blame for it.
import { afterMs, msBetween, type Ns } from '../../time.ts';
import type { CaseRecord, Moment, Side } from '../record.ts';

/** The longest that one side's audio was held up between two instants. A lost packet waits for the next that arrives. */
export function heldUpMs({ fates }: CaseRecord, from: Side, fromNs: Ns, toNs: Ns): number {
  const direction = from === 'caller' ? 'sent' : 'received';
  const entered = fates
    .filter((fate) => fate.direction === direction)
    .map(({ atNs, delayMs }) => ({ atNs: from === 'agent' ? afterMs(atNs, -(delayMs ?? 0)) : atNs, delayMs }))
    .filter(({ atNs }) => atNs >= fromNs)
    .sort((a, b) => a.atNs - b.atNs);
  let [longestMs, lostNs]: [number, Ns | undefined] = [0, undefined];
  for (const { atNs, delayMs } of entered) {
    if ((lostNs ?? atNs) > toNs) break;
    if (delayMs !== undefined) longestMs = Math.max(longestMs, msBetween(lostNs ?? atNs, atNs) + delayMs);
    lostNs = delayMs === undefined ? (lostNs ?? atNs) : undefined;
  }
  return longestMs;
}

/** The most that the profile can have added to the time between two moments. */
export function addedMs(call: CaseRecord, start: Moment, event: Moment): number {
  const by = (moment: Moment, side: Side): number =>
    moment.from === side && !('message' in moment) ? heldUpMs(call, side, start.atNs, event.atNs) : 0;
  return by(start, 'caller') + by(event, 'agent');
}

/** Whether one of the caller's packets never reached the agent. */
export function wasLost({ fates }: CaseRecord, packet: Moment): boolean {
  const stampNs = Math.round(packet.atNs);
  return fates.some(
    ({ direction, atNs, delayMs }) => direction === 'sent' && atNs === stampNs && delayMs === undefined,
  );
}
