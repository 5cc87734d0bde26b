// What a call's own capture shows of where its waits went. It is small, so the tracks need not be kept.
import type { CallAnalysis, ReportedTurn } from '../../analysis/turn.ts';
import type { CallTracks } from '../../capture/track.ts';
import { tidy } from '../../statistics.ts';
import type { Breakdown, Waterfall } from '../breakdown.ts';
import { summariseStages } from '../summary.ts';
import { connectorWaterfall } from './connector-stages.ts';
import { realtimeWaterfall, utterancesIn } from './realtime-stages.ts';
import { type Reply, replyOf } from './same-reply.ts';

export interface CallEvidence {
  readonly realtime: readonly Waterfall[];
  readonly connector: readonly Waterfall[];
  /** The reported turns that the mock engine was there for, and cannot account for. */
  readonly unexplained: number;
  readonly replies: readonly Reply[];
}

const WIRE_NOTE =
  "The wire cannot show what the server does inside a stage: recognition, the model and synthesis may lie in either of the middle two. The network's round trip is in endpointing.";

export function gatherEvidence(tracks: CallTracks, { turns }: CallAnalysis): CallEvidence {
  const reported = turns.filter((turn): turn is ReportedTurn => turn.status === 'reported');
  const utterances = utterancesIn(tracks);
  const connector = reported.flatMap((turn) => connectorWaterfall(tracks, turn) ?? []);
  return {
    realtime: reported.flatMap((turn) => realtimeWaterfall(tracks, turn, utterances) ?? []),
    connector,
    unexplained: tracks.engineTurns ? reported.length - connector.length : 0,
    replies: reported.flatMap((turn) => replyOf(tracks.agent, turn)),
  };
}

/** Rounds each stage as a report does, and leaves the rounding in the longest, so that they still sum to the total. */
function tidied(waterfall: Waterfall): Waterfall {
  const total_ms = tidy(waterfall.total_ms);
  const stages = waterfall.stages.map(({ name, ms }) => ({ name, ms: tidy(ms) }));
  const longest = stages.reduce((one, other) => (other.ms > one.ms ? other : one));
  longest.ms = tidy(stages.reduce((rest, { ms }) => rest - ms, total_ms + longest.ms));
  return { ...waterfall, total_ms, stages };
}

export function breakdownOf(about: Omit<Breakdown, 'stages' | 'waterfalls'>, untidy: readonly Waterfall[]): Breakdown {
  const waterfalls = untidy.map(tidied);
  const byName = waterfalls.map(({ stages }) => Object.fromEntries(stages.map(({ name, ms }) => [name, ms])));
  return { ...about, stages: summariseStages(byName), waterfalls };
}

export function breakdownsOf(calls: readonly CallEvidence[]): Breakdown[] {
  const unexplained = calls.reduce((sum, call) => sum + call.unexplained, 0);
  const missing = `The mock engine did not answer ${unexplained} of the turns exactly once, so they are left out. Check that the connector points at it.`;
  const all = [
    breakdownOf(
      { evidence: 'realtime-events', title: "By the server's events", notes: [WIRE_NOTE] },
      calls.flatMap((call) => call.realtime),
    ),
    breakdownOf(
      { evidence: 'mock-engine', title: 'Through the connector', notes: unexplained > 0 ? [missing] : [] },
      calls.flatMap((call) => call.connector),
    ),
  ];
  return all.filter(
    ({ evidence, waterfalls }) => waterfalls.length > 0 || (evidence === 'mock-engine' && unexplained > 0),
  );
}

/** A ledger and a clock offset belong to one run, so they are left out. */
export function pooledBreakdowns(breakdowns: readonly Breakdown[]): Breakdown[] {
  return Array.from(Map.groupBy(breakdowns, ({ title }) => title).values(), (alike) => {
    const [{ evidence, title }] = alike;
    const notes = [...new Set(alike.flatMap((each) => each.notes))];
    return breakdownOf(
      { evidence, title, notes },
      alike.flatMap(({ waterfalls }) => waterfalls),
    );
  });
}
