// The stages that a Realtime server's events show. Endpointing is among them, because the caller knows t0.
import { stampOf } from '../../analysis/timeline.ts';
import type { ReportedTurn } from '../../analysis/turn.ts';
import type { CallTracks } from '../../capture/track.ts';
import { fieldsOf, parsed } from '../../json-fields.ts';
import { NS_PER_MS } from '../../time.ts';
import type { Waterfall } from '../breakdown.ts';
import { RealtimeEvents, type Utterance } from '../realtime-events.ts';
import { stretchesIn } from './speech.ts';

/** A shorter gap is part of a word, and no endpointer is tempted by it. */
const PAUSE_MS = 200;

export function utterancesIn({ signals }: CallTracks): Utterance[] {
  const events = new RealtimeEvents();
  for (const { from, label, text, atNs } of signals) {
    if (from === 'agent' && label.includes('.')) events.add(label, fieldsOf(parsed(text)), atNs / NS_PER_MS);
  }
  return events.utterances;
}

function endpointerIn(tracks: CallTracks, { question }: ReportedTurn, utterances: readonly Utterance[]) {
  const { startSample: from, speechEndSample: to, t0Ns } = question;
  const [fromMs, toMs] = [stampOf(tracks.caller, from) / NS_PER_MS, t0Ns / NS_PER_MS];
  const fired = utterances.filter(({ stoppedMs = Number.NaN }) => stoppedMs > fromMs && stoppedMs < toMs).length;
  const pauses = stretchesIn(tracks.caller, { from, to }, PAUSE_MS).length - 1;
  return { fired, held: Math.max(0, pauses - fired) };
}

/** Undefined where the events do not account for the turn's onset. */
export function realtimeWaterfall(
  tracks: CallTracks,
  turn: ReportedTurn,
  utterances: readonly Utterance[],
): Waterfall | undefined {
  const [t0Ms, t1Ms] = [turn.question.t0Ns / NS_PER_MS, turn.t1Ns / NS_PER_MS];
  const askedMs = stampOf(tracks.caller, turn.question.startSample) / NS_PER_MS;
  const sounding = ({ firstAudioMs = Number.NaN }): boolean => firstAudioMs > askedMs && firstAudioMs <= t1Ms + 1e-6;
  const utterance = utterances.findLast(({ responses }) => responses.some(sounding));
  const audioMs = utterance?.responses.findLast(sounding)?.firstAudioMs;
  // After a tool call the audio comes in a later response, and the wait for it counts from the first.
  const createdMs = utterance?.responses[0].createdMs;
  if (audioMs === undefined || createdMs === undefined || createdMs < askedMs) return undefined;
  const stoppedMs = utterance?.stoppedMs ?? Number.NaN;
  const beforeResponse =
    stoppedMs > askedMs && stoppedMs <= audioMs
      ? [
          { name: 'endpointing', ms: stoppedMs - t0Ms },
          { name: 'response_start', ms: createdMs - stoppedMs },
        ]
      : [{ name: 'endpointing_and_response_start', ms: createdMs - t0Ms }];
  return {
    call: turn.call,
    turn: turn.turn,
    total_ms: turn.figure.ingressMs,
    stages: [
      ...beforeResponse,
      { name: 'first_audio', ms: audioMs - createdMs },
      { name: 'leading_silence', ms: t1Ms - audioMs },
    ],
    endpointer: endpointerIn(tracks, turn, utterances),
  };
}
