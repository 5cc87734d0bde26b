// Pairs streams into the two directions of a call, by its SDP or, without one, by their addresses.
import { NS_PER_S, type Ns } from '../../time.ts';
import { endpointText, type Path } from '../pcap/datagrams.ts';
import { type Dialog, type DialogMessage, opensCall, type Side } from './dialogs.ts';
import type { Scan, Stream } from './scan.ts';

/** Streams between the same two ports that are further apart than this are different calls. */
const BETWEEN_CALLS_NS = 30 * NS_PER_S;
/** From a source that no SDP names, fewer packets are strays. */
const LEAST_UNNAMED_PACKETS = 10;

/** A call as it passes one point of the network. Without SIP, `caller` is only the end that sent first. */
export interface Leg extends Readonly<Record<Side, readonly Stream[]>> {
  readonly dialog?: Dialog;
  /** Those of the dialog that passed here. */
  readonly messages: readonly DialogMessage[];
  readonly startNs: Ns;
}

const between = (one: string, other: string): string => [one, other].sort().join(' ');
const portsOf = ({ source, destination }: Path): string => between(endpointText(source), endpointText(destination));
const hostsOf = ({ source, destination }: Path): string => between(source.address, destination.address);
const packetsIn = (streams: readonly Stream[]): number => streams.reduce((sum, { log }) => sum + log.count, 0);

export function lastNsOf(streams: readonly Stream[]): Ns {
  return streams.reduce((last, { log }) => Math.max(last, log.lastNs), Number.NEGATIVE_INFINITY) as Ns;
}

export function isTwoWay({ caller, agent }: Leg): boolean {
  return caller.length > 0 && agent.length > 0;
}

/** A capture at a proxy holds each message once for each hop. The caller's hop comes first. */
function hopsOf({ invite, messages }: Dialog): DialogMessage[][] {
  const invites = messages.filter(opensCall).reverse();
  const [byPorts, byHosts] = [portsOf, hostsOf].map((keyOf) => new Map(invites.map((each) => [keyOf(each), each])));
  const hopOf = (sip: Path): string => portsOf(byPorts.get(portsOf(sip)) ?? byHosts.get(hostsOf(sip)) ?? invite);
  return [...Map.groupBy(messages, hopOf).values()];
}

function legAt(dialog: Dialog, messages: DialogMessage[], streams: readonly Stream[]): Leg {
  const namedBy = (side: Side): Set<string> =>
    new Set(messages.flatMap(({ from, audio }) => (from === side && audio?.at) || []));
  const [callers, agents] = [namedBy('caller'), namedBy('agent')];
  const sentBy = (own: Set<string>, other: Set<string>): Stream[] => {
    // Behind NAT, either end of a stream can be another than its SDP names.
    const all = streams.filter(({ from, to }) => other.has(to) || (own.has(from) && !own.has(to)));
    const named = all.filter(({ from }) => own.has(from));
    if (named.length > 0 && !all.some((stream) => outlasts(stream, named))) return named;
    const bySource = Map.groupBy(all, ({ from }) => from);
    return all.filter(({ from }) => own.has(from) || packetsIn(bySource.get(from) ?? []) >= LEAST_UNNAMED_PACKETS);
  };
  return {
    dialog,
    messages,
    caller: sentBy(callers, agents),
    agent: sentBy(agents, callers),
    startNs: dialog.invite.atNs,
  };
}

/** Whether a stream from elsewhere took over once the named source had stopped. */
function outlasts({ log }: Stream, named: readonly Stream[]): boolean {
  return log.count >= LEAST_UNNAMED_PACKETS && log.firstNs > lastNsOf(named);
}

/** Of a relayed call, the leg nearest to the caller holds the whole wait. */
function signalledLeg(dialog: Dialog, streams: readonly Stream[]): Leg {
  const legs = hopsOf(dialog).map((messages) => legAt(dialog, messages, streams));
  return legs.find(isTwoWay) ?? legs.find(({ caller, agent }) => caller.length + agent.length > 0) ?? legs[0];
}

function overlapping(streams: readonly Stream[], slackNs: number): Stream[][] {
  const groups: Stream[][] = [];
  let lastNs = Number.NEGATIVE_INFINITY;
  for (const stream of streams) {
    if (stream.log.firstNs > lastNs + slackNs) groups.push([]);
    groups[groups.length - 1].push(stream);
    lastNs = Math.max(lastNs, stream.log.lastNs);
  }
  return groups;
}

function bareLeg(streams: readonly Stream[]): Leg {
  const [first] = streams;
  const caller = streams.filter(({ from }) => from === first.from);
  return { messages: [], caller, agent: streams.filter(({ from }) => from !== first.from), startNs: first.log.firstNs };
}

function bareLegs(streams: readonly Stream[]): Leg[] {
  const legs = [...Map.groupBy(streams, portsOf).values()]
    .flatMap((each) => overlapping(each, BETWEEN_CALLS_NS))
    .map(bareLeg);
  // An end may send from another port than it listens on. That pairs only where there is no other way to.
  const lone = legs
    .filter((leg) => !isTwoWay(leg))
    .flatMap(({ caller }) => caller)
    .sort((one, other) => one.log.firstNs - other.log.firstNs);
  const rest = [...Map.groupBy(lone, hostsOf).values()]
    .flatMap((ofHosts) => overlapping(ofHosts, 0))
    .flatMap((atOnce) => {
      const ways = [...Map.groupBy(atOnce, portsOf).values()];
      const [[one], [other] = []] = ways;
      const opposed =
        ways.length === 2 &&
        (one.source.address !== other.source.address || one.from === other.to || one.to === other.from);
      return opposed ? [bareLeg(atOnce)] : ways.map(bareLeg);
    });
  return [...legs.filter(isTwoWay), ...rest];
}

/** In the order in which they started. */
export function legsOf({ dialogs, streams }: Scan): Leg[] {
  const byDialog = Map.groupBy(streams, ({ dialog }) => dialog);
  const signalled = dialogs.map((dialog) => signalledLeg(dialog, byDialog.get(dialog) ?? []));
  return [...signalled, ...bareLegs(byDialog.get(undefined) ?? [])].sort((one, other) => one.startNs - other.startNs);
}
