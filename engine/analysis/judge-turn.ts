// One turn's figures and flags, or the reason that it has none.
import type { CallTracks } from '../capture/track.ts';
import { afterMs, msBetween, type Ns } from '../time.ts';
import { type Arrival, arrivalOf } from './arrival.ts';
import { continuityOf } from './continuity.ts';
import { Envelope } from './envelope.ts';
import { powerOfDbov, SILENCE_DBOV } from './levels.ts';
import { listenTo } from './listen.ts';
import { findResponse, frameAfterLoss, type Listening, type Response } from './onset.ts';
import { hidesAWord, pacingDeviationMs, receptionIn } from './packets.ts';
import type { Plan, PlannedTurn } from './plan.ts';
import { type AnalysisSettings, byVariant } from './settings.ts';
import type { LineLevels } from './thresholds.ts';
import { frameAt, sampleStampedAt, stampOf } from './timeline.ts';
import {
  type DiscardReason,
  type ReportedTurn,
  type Search,
  TURN_FLAGS,
  type TurnFlag,
  type TurnOutcome,
} from './turn.ts';
import { speechLevelDbov } from './vowels.ts';

/** A whole first syllable can lie this far under a reply's loudest vowel. */
const SOFT_START_DB = 15;

interface Evidence {
  readonly tracks: CallTracks;
  readonly planned: PlannedTurn;
  readonly line: Listening & LineLevels;
  readonly response: Response;
  readonly settings: AnalysisSettings;
}

type Raised = Partial<Record<TurnFlag, boolean>>;
type Figures = Omit<
  ReportedTurn,
  'status' | 'call' | 'turn' | 'stimulusId' | 'flags' | 'pacingDeviationMs' | 'question' | 'search'
>;

function searchOf({ tracks, line, response }: Evidence, { echoes }: Plan): Search {
  const echo = echoes.find(({ reach }) => reach.to > line.question.to && reach.from < line.endSample);
  const greetingEndNs = tracks.script?.greetingEndNs;
  const { earlierEnd } = response;
  return {
    startSample: response.searchStart,
    endSample: line.endSample,
    unpromptedEndSample: earlierEnd,
    unpromptedEndNs: earlierEnd === undefined ? greetingEndNs : stampOf(line.track, earlierEnd),
    noiseFloorDbov: line.floorDbov,
    thresholdsDbov: byVariant((name) => line.thresholds[name].levelDbov),
    echo: echo && { delayMs: echo.delayMs, gainDb: 10 * Math.log10(echo.gain) },
  };
}

/** In a capture that begins in mid-question, the agent's first packet may continue a sound that nobody heard start. */
function wasNotYetListening({ tracks, planned }: Evidence, onset: number): boolean {
  const { script, answeredNs, playedOut, agent, caller } = tracks;
  if (script || playedOut || answeredNs !== undefined) return false;
  return frameAt(agent.frames, onset) === 0 && frameAt(caller.frames, planned.question.startSample) === 0;
}

/** Whether someone else's capture lacks so much of the caller's side, in the wait, that the caller may have spoken on. */
function mayHaveSpokenOn({ tracks: { caller, script }, planned }: Evidence, untilNs: Ns): boolean {
  const { frames } = caller;
  const resumed = frames.firstSample[frameAt(frames, sampleStampedAt(caller, untilNs)) + 1] ?? caller.samples.length;
  return !script && hidesAWord(caller, { from: planned.question.speechEndSample, to: resumed });
}

/** This host's faults come first, so that the agent is never blamed for a turn that was not measured properly. */
function faultOf(evidence: Evidence, onset: number | null, untilNs: Ns, offGrid: boolean): DiscardReason | undefined {
  const { tracks, planned, line } = evidence;
  if (!planned.finished) return tracks.script ? 'call_failed' : 'no_tx_speech_end';
  if (mayHaveSpokenOn(evidence, untilNs)) return 'no_tx_speech_end';
  const startNs = stampOf(tracks.caller, planned.question.startSample);
  const watchedNs = onset === null ? (planned.endNs ?? Infinity) : untilNs;
  if (tracks.glitches?.some(({ fromNs, toNs }) => toNs >= startNs && fromNs <= watchedNs)) return 'audio_glitch';
  if (offGrid && tracks.script) return 'tx_pacing_deviation';
  if (onset !== null) return wasNotYetListening(evidence, onset) ? 'onset_in_first_frame' : undefined;
  if (planned.cutShort) return 'call_failed';
  return tracks.agent.frames.firstSample[0] < line.endSample ? 'onset_not_found' : 'no_rx_packets';
}

/** Whether the line, just before the onset, held an echo that was loud enough to hide an earlier one. */
function isUnderEcho({ line, settings }: Evidence, onset: number): boolean {
  const from = onset - 2 * line.heard.window;
  const setAside = Envelope.of(line.track).power(from, onset) - line.heard.power(from, onset);
  return setAside > powerOfDbov(line.thresholds[settings.headline_variant].levelDbov);
}

/** Whether the reply clears its threshold by so little that its soft first sounds would stay under it. */
function isFaint({ line, settings }: Evidence, onset: number): boolean {
  const loudestDbov = speechLevelDbov(line.heard, { from: onset, to: line.endSample }, SILENCE_DBOV);
  return (
    loudestDbov !== undefined && loudestDbov < line.thresholds[settings.headline_variant].levelDbov + SOFT_START_DB
  );
}

function figuresOf(evidence: Evidence, onset: number): { figures: Figures; raised: Raised } {
  const { tracks, planned, line, response, settings } = evidence;
  const arrival = (sample: number): Arrival => arrivalOf(tracks.agent, sample, tracks.playedOut, settings);
  const mrl = (instant: Ns): number => msBetween(planned.question.t0Ns, instant) - tracks.codecDelayMs;
  const each = (side: 'ingressNs' | 'playoutNs'): ReportedTurn['ingressMs'] =>
    byVariant((name) => {
      const sample = response.onsets[name];
      return sample === null ? null : mrl(arrival(sample)[side]);
    });
  const { ingressNs, playoutNs, stamp } = arrival(onset);
  const ingressMs = each('ingressNs');
  const found = Object.values(ingressMs).filter((value) => value !== null);
  const continuity = continuityOf(line, onset, response.sounds, settings);
  const { contiguousSample = onset, answerSample = onset } = continuity;
  const turnSpan = { from: line.question.from, to: line.endSample };
  const { lossShare, lateShare, timelineBroke } = receptionIn(line.track.frames, turnSpan, settings.playout_target_ms);
  const onsetLost =
    frameAfterLoss(line, onset) !== undefined || hidesAWord(line.track, { from: line.question.to, to: onset });
  return {
    figures: {
      t1Ns: afterMs(ingressNs, -tracks.codecDelayMs),
      ingressMs,
      playoutMs: each('playoutNs'),
      figure: { ingressMs: mrl(ingressNs), playoutMs: mrl(playoutNs) },
      onsetUncertaintyMs: Math.max(...found) - Math.min(...found),
      continuityGapMs: continuity.longestGapMs,
      contiguousMs: mrl(arrival(contiguousSample).ingressNs),
      answerMs: mrl(arrival(answerSample).ingressNs),
      upperBound: onsetLost || stamp === 'late' || isUnderEcho(evidence, onset) || isFaint(evidence, onset),
      onsetSample: response.onsets,
      contiguousSample,
      answerSample,
      replyEndSample: response.sounds[response.sounds.length - 1].to - 1,
      lossShare,
      lateShare,
    },
    raised: {
      high_loss: lossShare > settings.high_loss_share,
      high_late_discard: lateShare > settings.high_late_discard_share,
      discontiguous_response: contiguousSample !== onset,
      onset_frame_lost: onsetLost,
      dtx_gap: continuity.dtxGap,
      late_rx_stamp: stamp !== 'prompt',
      timeline_break: timelineBroke,
      holding_line: answerSample !== onset,
    },
  };
}

export function judgeTurn(
  tracks: CallTracks,
  plan: Plan,
  planned: PlannedTurn,
  settings: AnalysisSettings,
): TurnOutcome {
  const { turn, stimulusId, question } = planned;
  const line = listenTo(tracks.agent, plan.heard, planned, settings);
  const response = findResponse(line, settings);
  const evidence = { tracks, planned, line, response, settings };
  const search = searchOf(evidence, plan);
  const onset = response.onsets[settings.headline_variant];
  const untilNs = Math.max(question.t0Ns, onset === null ? -Infinity : stampOf(tracks.agent, onset)) as Ns;
  const deviationMs = pacingDeviationMs(tracks.caller, question.startSample, untilNs);
  const offGrid = deviationMs > settings.pacing_limit_ms;
  const flagsWith = (more: Raised): TurnFlag[] => {
    const raised: Raised = {
      echo: search.echo !== undefined,
      background_audio: line.raised,
      poor_tx_pacing: offGrid && !tracks.script,
      barge_in: (response.earlierEnd ?? -Infinity) > line.question.from,
      ...more,
    };
    return TURN_FLAGS.filter((flag) => raised[flag]);
  };
  const common = { call: tracks.call, turn, stimulusId, pacingDeviationMs: deviationMs, question, search };
  const reason = faultOf(evidence, onset, untilNs, offGrid);
  if (reason || onset === null) {
    return { status: 'discarded', reason: reason ?? 'onset_not_found', flags: flagsWith({}), ...common };
  }
  const { figures, raised } = figuresOf(evidence, onset);
  return { status: 'reported', flags: flagsWith(raised), ...common, ...figures };
}
