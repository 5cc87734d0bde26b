// A turn through the user's connector to the mock engine and back: uplink + engine + downlink.
import { lengthOf, type Span } from '../../analysis/spans.ts';
import { stampOf } from '../../analysis/timeline.ts';
import type { ReportedTurn } from '../../analysis/turn.ts';
import { type Audio, joinSamples } from '../../audio/audio.ts';
import type { CallTracks, Track } from '../../capture/track.ts';
import { durationMs, msBetween } from '../../time.ts';
import type { AudioChange, Waterfall } from '../breakdown.ts';
import { likeness, outlineOf } from './outline.ts';
import { stretchesIn } from './speech.ts';

/** A change of level or codec moves a soft edge by less than this. */
const SAME_LENGTH_MS = 40;

type Change = Omit<AudioChange, 'direction'>;

interface Clip extends Audio {
  readonly span: Span;
}

function speechIn(audio: Audio, within: Span = { from: 0, to: audio.samples.length }): Clip {
  const [span = { from: 0, to: 0 }] = stretchesIn(audio, within, Number.POSITIVE_INFINITY);
  return { sampleRateHz: audio.sampleRateHz, samples: audio.samples, span };
}

function changeOf(sent: Clip, got: Clip): Change | undefined {
  const gainedMs =
    durationMs(lengthOf(got.span), got.sampleRateHz) - durationMs(lengthOf(sent.span), sent.sampleRateHz);
  const by_ms = Math.round(Math.abs(gainedMs));
  if (gainedMs >= SAME_LENGTH_MS) return { change: 'stretched', by_ms };
  if (gainedMs > -SAME_LENGTH_MS) return isRecoded(sent, got) ? { change: 're-encoded' } : undefined;
  const [whole, part] = [outlineOf(sent, sent.span), outlineOf(got, got.span)];
  const asCut = Math.max(likeness(part, whole), likeness(part, whole, Math.max(0, whole.length - part.length)));
  return { change: likeness(part, whole, 0, whole.length / part.length) > asCut ? 'shortened' : 'cut-short', by_ms };
}

/** Whether the loudest moment of what was sent is nowhere in what came, sample for sample. */
function isRecoded(sent: Clip, got: Clip): boolean {
  if (sent.sampleRateHz !== got.sampleRateHz) return true;
  const spoken = sent.samples.subarray(sent.span.from, sent.span.to);
  const loudest = spoken.reduce((best, sample, at) => (Math.abs(sample) > Math.abs(spoken[best]) ? at : best), 0);
  const probe = spoken.subarray(loudest, loudest + 16);
  const heard = got.samples.subarray(got.span.from, got.span.to);
  return !heard.some((_, at) => probe.every((sample, offset) => heard[at + offset] === sample));
}

/** What a track's messages held, without the gaps in which a player ran dry. */
function delivered({ samples, sampleRateHz, frames }: Track, { from, to }: Span): Audio {
  const pieces = Array.from(frames.firstSample, (first, at) =>
    samples.subarray(Math.max(from, first), Math.min(to, first + frames.sampleCount[at])),
  );
  return { sampleRateHz, samples: joinSamples(pieces) };
}

/** Over a WebSocket, audio that is missing leaves gaps which hide its loss, so what was delivered is judged first. */
export function downlinkChange(reply: Audio, { agent, untimed }: CallTracks, within: Span): Change | undefined {
  const sent = speechIn(reply);
  const inMessages = untimed ? changeOf(sent, speechIn(delivered(agent, within))) : undefined;
  return inMessages?.by_ms !== undefined ? inMessages : changeOf(sent, speechIn(agent, within));
}

/** Undefined unless the engine answered this question exactly once. */
export function connectorWaterfall(tracks: CallTracks, turn: ReportedTurn): Waterfall | undefined {
  const { question, search, t1Ns, figure } = turn;
  const askedNs = stampOf(tracks.caller, question.startSample);
  const answers = tracks.engineTurns?.filter(({ heardNs, sentNs }) => heardNs > askedNs && sentNs <= t1Ns) ?? [];
  if (answers.length !== 1) return undefined;
  const [{ heardNs, sentNs, question: heard, reply }] = answers;
  const asked = speechIn(tracks.caller, { from: question.startSample, to: question.speechEndSample + 1 });
  const answered = { from: search.startSample, to: turn.replyEndSample + 1 };
  const [up, down] = [changeOf(asked, speechIn(heard)), downlinkChange(reply, tracks, answered)];
  const [uplinkMs, engineMs] = [msBetween(question.t0Ns, heardNs), msBetween(heardNs, sentNs)];
  return {
    call: turn.call,
    turn: turn.turn,
    total_ms: figure.ingressMs,
    stages: [
      { name: 'uplink', ms: uplinkMs },
      { name: 'engine', ms: engineMs },
      { name: 'downlink', ms: figure.ingressMs - uplinkMs - engineMs },
    ],
    audio_changes: [
      ...(up ? [{ direction: 'uplink' as const, ...up }] : []),
      ...(down ? [{ direction: 'downlink' as const, ...down }] : []),
    ],
  };
}
