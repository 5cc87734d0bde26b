import type { CallTracks } from '../capture/track.ts';
import type { Ns } from '../time.ts';
import { judgeTurn } from './judge-turn.ts';
import { pacingDeviationMs } from './packets.ts';
import { planOf } from './plan.ts';
import type { AnalysisSettings } from './settings.ts';
import type { CallAnalysis, DiscardedTurn, TurnOutcome } from './turn.ts';

function unspokenTurns({ call, script }: CallTracks): DiscardedTurn[] {
  return (script?.unspoken ?? []).map(({ turn, stimulusId }) => ({
    status: 'discarded',
    reason: 'call_failed',
    call,
    turn,
    stimulusId,
    flags: [],
    pacingDeviationMs: 0,
    question: undefined,
    search: undefined,
  }));
}

/**
 * Every turn of a call. The tracks must not change afterwards: what was learnt of them is kept for as long as they
 * are, so that the same object is judged again quickly under other settings.
 */
export function analyseCall(tracks: CallTracks, settings: AnalysisSettings): CallAnalysis {
  const plan = planOf(tracks, settings);
  // An answer that the caller cut into would read as a holding line, so such a turn is no measure of latency.
  const cutInto = new Set(tracks.script?.interjections?.map(({ turn }) => turn));
  const turns = [...plan.turns.map((planned) => judgeTurn(tracks, plan, planned, settings)), ...unspokenTurns(tracks)];
  const calledOff = (turn: TurnOutcome): boolean =>
    tracks.script?.stopped === true && turn.status === 'discarded' && turn.reason === 'call_failed';
  return {
    call: tracks.call,
    turns: turns.filter((turn) => !cutInto.has(turn.turn) && !calledOff(turn)),
    worstPacingDeviationMs: pacingDeviationMs(tracks.caller, 0, Infinity as Ns),
    backchannels: plan.backchannels.map(({ from, to }) => ({ startSample: from, endSample: to - 1 })),
  };
}
