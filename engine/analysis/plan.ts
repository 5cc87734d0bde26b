// The slow half of an analysis, which no onset variant or playout depth changes: the echo, and the turns to judge.
import type { CallTracks, Script, Track } from '../capture/track.ts';
import { afterMs, type Ns } from '../time.ts';
import { type EchoFree, setEchoAside } from './echo.ts';
import { Envelope } from './envelope.ts';
import { findTurns } from './found-turns.ts';
import { powerRatio } from './levels.ts';
import type { AnalysisSettings } from './settings.ts';
import { roughSoundsIn } from './sounds.ts';
import { joined, type Span } from './spans.ts';
import { findTalk, type Line, type Talk } from './talk.ts';
import { sampleStampedAt, stampOf } from './timeline.ts';
import type { Question } from './turn.ts';

/** An echo is looked for once in each stretch of talk, with pauses shorter than this closed. */
const ECHO_PAUSE_MS = 600;
const STIMULUS_SOUND = { levelDbov: -55, sustainMs: 10 };
/** In someone else's audio, an echo is at most this loud. The caller's side is cleaned second, and more warily. */
const FOUND_MAX_GAIN = { agent: powerRatio(1), caller: powerRatio(-3) };
/** Speech that ends this near the end of someone else's audio was cut off with it. */
const CUT_OFF_MS = 50;

export interface PlannedTurn {
  readonly turn: number;
  readonly stimulusId: string | undefined;
  readonly question: Question;
  /** Whether the caller's speech end is on its track. */
  readonly finished: boolean;
  /** No response starts before this. */
  readonly fromNs: Ns;
  /** Undefined where the turn runs to the end of the call. */
  readonly endNs: Ns | undefined;
  /** The call ended before the agent had had its time to answer. */
  readonly cutShort: boolean;
}

export interface Plan extends EchoFree {
  readonly turns: readonly PlannedTurn[];
  readonly backchannels: readonly Span[];
}

function latest(instant: Ns, ...others: (Ns | undefined)[]): Ns {
  return Math.max(instant, ...others.filter((other) => other !== undefined)) as Ns;
}

function planScripted(
  { caller, agent, glitches, answeredNs }: CallTracks,
  script: Script,
  settings: AnalysisSettings,
): Plan {
  const sent = Envelope.of(caller);
  const sounds = roughSoundsIn(sent, { from: 0, to: caller.samples.length }, STIMULUS_SOUND);
  const talk = joined(sounds, sent.samplesIn(ECHO_PAUSE_MS));
  const turns = script.turns.map(({ turn, stimulusId, startSample, commandSample, speechEndSample, endNs }, index) => {
    const next = script.turns.at(index + 1);
    return {
      turn,
      stimulusId,
      question: { startSample, speechEndSample, t0Ns: stampOf(caller, speechEndSample), t0UncertaintyMs: 0 },
      finished: speechEndSample < caller.samples.length,
      fromNs: latest(stampOf(caller, commandSample), answeredNs, script.greetingEndNs),
      endNs: endNs ?? (next && stampOf(caller, next.startSample)),
      cutShort: endNs === undefined,
    };
  });
  const source = { track: caller, heard: sent, talk, maxGain: Number.POSITIVE_INFINITY, glitches };
  return { ...setEchoAside(source, agent, settings), turns, backchannels: [] };
}

function planFound({ caller, agent, answeredNs }: CallTracks, settings: AnalysisSettings): Plan {
  const firstNs = Math.min(stampOf(caller, 0), stampOf(agent, 0)) as Ns;
  const lastNs = latest(stampOf(caller, caller.samples.length), stampOf(agent, agent.samples.length));
  const talkOn = (track: Track, heard: Envelope): Line & Talk => {
    const line = { track, heard, call: { from: sampleStampedAt(track, firstNs), to: sampleStampedAt(track, lastNs) } };
    return { ...line, ...findTalk(line, settings) };
  };
  const withoutEchoOf = ({ track, heard, stretches }: Line & Talk, line: Track, maxGain: number): EchoFree =>
    setEchoAside({ track, heard, talk: joined(stretches, heard.samplesIn(ECHO_PAUSE_MS)), maxGain }, line, settings);
  const sent = talkOn(caller, Envelope.of(caller));
  const agentSide = withoutEchoOf(sent, agent, FOUND_MAX_GAIN.agent);
  const agentTalk = talkOn(agent, agentSide.heard);
  const { heard } = withoutEchoOf(agentTalk, caller, FOUND_MAX_GAIN.caller);
  const callerTalk = heard === sent.heard ? sent : talkOn(caller, heard);
  const { questions, backchannels } = findTurns(callerTalk, agent, agentTalk.stretches, answeredNs, settings);

  const turns = questions.map((question, index) => {
    const next = questions.at(index + 1);
    return {
      turn: index + 1,
      stimulusId: undefined,
      question,
      finished: afterMs(question.t0Ns, CUT_OFF_MS) < lastNs,
      fromNs: latest(stampOf(caller, question.startSample), answeredNs),
      endNs: next && stampOf(caller, next.startSample),
      cutShort: !next && afterMs(question.t0Ns, settings.turn_pause_ms) > lastNs,
    };
  });
  return { ...agentSide, turns, backchannels };
}

const plans = new WeakMap<CallTracks, { readonly key: string; readonly plan: Plan }>();

/** Keeps each call's last plan, so that asking "what if" of the same tracks only judges the turns again. */
export function planOf(tracks: CallTracks, settings: AnalysisSettings): Plan {
  const key = JSON.stringify(settings, (name, value) =>
    /^(playout|onset_variants|headline|continuity|holding|high)/.test(name) ? undefined : value,
  );
  const known = plans.get(tracks);
  if (known?.key === key) return known.plan;
  const plan = tracks.script ? planScripted(tracks, tracks.script, settings) : planFound(tracks, settings);
  plans.set(tracks, { key, plan });
  return plan;
}
