// Where each answer of a call ends, and where the caller cut into it. It is pure, and knows nothing of other calls.
import { arrivalOf } from '../analysis/arrival.ts';
import { listenTo } from '../analysis/listen.ts';
import { isClick } from '../analysis/non-speech.ts';
import { findResponse, type Listening } from '../analysis/onset.ts';
import { lostSamplesIn, pacingDeviationMs } from '../analysis/packets.ts';
import { type Plan, type PlannedTurn, planOf } from '../analysis/plan.ts';
import { type AnalysisSettings, VARIANT_NAMES } from '../analysis/settings.ts';
import { soundsIn } from '../analysis/sounds.ts';
import { joined, lengthOf, type Span } from '../analysis/spans.ts';
import type { LineLevels } from '../analysis/thresholds.ts';
import { frameAt, frameEnd, stampOf } from '../analysis/timeline.ts';
import type { CallTracks, Interjection } from '../capture/track.ts';
import { tidy } from '../statistics.ts';
import { afterMs, durationMs, msBetween, type Ns } from '../time.ts';
import { type Discard, type ReportedTrial, SILENCE_MS, STOPPED_MS } from './schema.ts';

/** How far from the headline variant's end another variant's is looked for. */
const VARIANT_REACH_MS = 300;
/** A sound that ends this near a lost packet may have gone on inside it. */
const NEAR_LOSS_MS = 10;
const WORD_PAUSE_MS = 300;
/** An answer that was last heard this recently may only have been between two words. */
const LONGEST_PAUSE_MS = 500;

export type Timing = Omit<ReportedTrial, 'call' | 'turn' | 'kind' | 'stimulus_id' | 'status' | 'outcome'> & {
  /** It fell silent within the limit, for whatever reason. */
  readonly prompt: boolean;
};

export interface Cut extends Omit<Interjection, 'startSample'> {
  readonly startNs: Ns | undefined;
  readonly timing: Timing | Discard;
}

export interface Answers {
  readonly call: number;
  readonly controlsMs: readonly number[];
  readonly cuts: readonly Cut[];
}

interface Heard {
  readonly line: Listening & LineLevels;
  /** The reply's stretches of sound, with a second of silence between them. */
  readonly stretches: readonly Span[];
  readonly endNs: Ns;
}

function hear(tracks: CallTracks, plan: Plan, turn: PlannedTurn, settings: AnalysisSettings): Heard {
  const line = listenTo(tracks.agent, plan.heard, turn, settings);
  const { heard } = line;
  const { sounds } = findResponse(line, settings);
  const words = joined(sounds, heard.samplesIn(WORD_PAUSE_MS)).filter((word) => !isClick(heard, word));
  const endNs = turn.endNs ?? stampOf(tracks.caller, tracks.caller.samples.length);
  return { line, stretches: joined(words, heard.samplesIn(SILENCE_MS)), endNs };
}

function spreadOfEndMs({ heard, thresholds, endSample }: Listening, { from, to }: Span): number {
  const reach = heard.samplesIn(VARIANT_REACH_MS);
  const near = { from: Math.max(from, to - 2 * reach), to: Math.min(endSample, to + reach) };
  const ends = VARIANT_NAMES.map((name) => [...soundsIn(heard, near, thresholds[name])].at(-1)?.to ?? near.from);
  return durationMs(Math.max(...ends) - Math.min(...ends), heard.sampleRateHz);
}

function endsAtLoss({ track: { frames }, heard }: Listening, last: number): boolean {
  const frame = frameAt(frames, last);
  const next = frames.firstSample.at(frame + 1);
  if (next === undefined || frameEnd(frames, frame) - last > heard.samplesIn(NEAR_LOSS_MS)) return false;
  return lostSamplesIn(frames, { from: last, to: next }) > 0;
}

function timeCut(
  tracks: CallTracks,
  plan: Plan,
  { line, stretches, endNs }: Heard,
  startSample: number,
  settings: AnalysisSettings,
): Timing | Discard {
  const { caller, agent, playedOut, codecDelayMs, untimed } = tracks;
  const startNs = stampOf(caller, startSample);
  const depthMs = playedOut ? 0 : settings.playout_target_ms;
  const arrival = (sample: number) => arrivalOf(agent, sample, playedOut, settings);
  // An agent that sends faster than real time is still speaking after its last sample has arrived.
  const spokenNs = (sample: number): Ns =>
    Math.max(arrival(sample).ingressNs, afterMs(arrival(sample).playoutNs, -depthMs)) as Ns;
  if (stretches.length === 0) return 'no_answer';
  const at = stretches.findIndex(
    ({ from, to }) => spokenNs(from) < startNs && msBetween(spokenNs(to - 1), startNs) < LONGEST_PAUSE_MS,
  );
  if (at < 0) return 'not_speaking';
  const answer = stretches[at];
  const last = answer.to - 1;
  const since = (instant: Ns): number => msBetween(startNs, instant) - codecDelayMs;
  const prompt = since(spokenNs(last)) < STOPPED_MS;
  if (prompt && msBetween(spokenNs(last), endNs) < SILENCE_MS) return 'call_failed';
  // The same span for every outcome, or discards would fall more on the answers that go on.
  const untilNs = afterMs(startNs, STOPPED_MS);
  if (tracks.glitches?.some(({ fromNs, toNs }) => toNs >= startNs && fromNs <= untilNs)) return 'audio_glitch';
  if (pacingDeviationMs(caller, startSample, untilNs) > settings.pacing_limit_ms) return 'tx_pacing_deviation';

  const { playoutNs, stamp } = arrival(last);
  // Where a client's queue is cleared, audio beyond its last sample has already come, so that arrival is no end.
  const ingressNs = untimed ? spokenNs(last) : arrival(last).ingressNs;
  const resumed = stretches.at(at + 1);
  const raised: Record<Timing['flags'][number], boolean> = {
    in_pause: spokenNs(last) <= startNs,
    echo: plan.echoes.some(({ reach }) => reach.from < answer.to && reach.to > last),
    background_audio: line.raised,
    end_frame_lost: endsAtLoss(line, last),
    late_rx_stamp: stamp !== 'prompt',
  };
  return {
    prompt,
    start_ns: Math.round(startNs),
    answer_start_ns: Math.round(arrival(answer.from).ingressNs),
    end_ns: Math.round(ingressNs),
    played_end_ns: Math.round(playoutNs),
    into_answer_ms: tidy(msBetween(spokenNs(answer.from), startNs)),
    answer_length_ms: tidy(durationMs(lengthOf(answer), agent.sampleRateHz)),
    ingress_ms: tidy(since(ingressNs)),
    playout_ms: tidy(since(playoutNs)),
    uncertainty_ms: tidy(spreadOfEndMs(line, answer)),
    resumed_ns: resumed ? Math.round(arrival(resumed.from).ingressNs) : null,
    flags: (Object.keys(raised) as Timing['flags']).filter((flag) => raised[flag]),
  };
}

export function answersIn(tracks: CallTracks, settings: AnalysisSettings): Answers {
  const plan = planOf(tracks, settings);
  const { interjections = [], stopped = false } = tracks.script ?? {};
  const whole = (turn: number): PlannedTurn | undefined =>
    plan.turns.find((each) => each.turn === turn && each.finished);
  const controlsMs = plan.turns
    .filter(
      ({ turn, finished, cutShort }) => finished && !cutShort && !interjections.some((each) => each.turn === turn),
    )
    .flatMap((turn) => hear(tracks, plan, turn, settings).stretches.slice(0, 1))
    .map((answer) => tidy(durationMs(lengthOf(answer), tracks.agent.sampleRateHz)));
  const cutOf = ({ startSample, ...about }: Interjection): Cut[] => {
    const planned = whole(about.turn);
    const ended = planned !== undefined && !planned.cutShort;
    if (stopped && !ended) return [];
    if (!planned || startSample === undefined)
      return [{ ...about, startNs: undefined, timing: ended ? 'no_answer' : 'call_failed' }];
    const timing = timeCut(tracks, plan, hear(tracks, plan, planned, settings), startSample, settings);
    return [{ ...about, startNs: stampOf(tracks.caller, startSample), timing }];
  };
  return { call: tracks.call, controlsMs, cuts: interjections.flatMap(cutOf) };
}
