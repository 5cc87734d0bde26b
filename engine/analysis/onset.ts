// Where the agent's response to one question starts, under each variant.
import type { Track } from '../capture/track.ts';
import { firstPromptedSound, WORD_PAUSE_MS } from './earlier-audio.ts';
import type { Envelope } from './envelope.ts';
import { powerOfDbov } from './levels.ts';
import { isClick, isSignalTone } from './non-speech.ts';
import { lostSamplesBefore } from './packets.ts';
import { type AnalysisSettings, type ByVariant, byVariant } from './settings.ts';
import { fineEdge, isFineOver, soundsIn, type Threshold } from './sounds.ts';
import { type Span, within } from './spans.ts';
import { frameAt, frameEnd } from './timeline.ts';
import { vowelsIn } from './vowels.ts';

/** A sound that starts this soon after a lost packet may have started inside it. */
const NEAR_LOSS_MS = 10;
/** The burst of a "k" or a "t" looks like a click, but the rest of its word follows within this time. */
const PLOSIVE_LEAD_MS = 120;
/** A reply's first sound is followed by a whole loud vowel within this time. */
const VOICE_LEAD_MS = 400;

/** The agent's line during one turn. */
export interface Listening {
  readonly track: Track;
  /** The track without its echo. */
  readonly heard: Envelope;
  readonly thresholds: ByVariant<Threshold>;
  /** From where a response could start, to t0. */
  readonly question: Span;
  readonly endSample: number;
  /** On a line with background sound, a level that the agent's vowels pass and the background does not. */
  readonly voiceDbov: number | undefined;
}

export interface Response {
  readonly searchStart: number;
  /** The last sample of the agent's earlier audio, if there was any shortly before the question or during it. */
  readonly earlierEnd: number | undefined;
  /** The reply's sounds under the headline variant, the first of which starts at its onset. */
  readonly sounds: readonly Span[];
  readonly onsets: ByVariant<number | null>;
}

/** The frame after a lost packet, if a sample lies just after one. */
export function frameAfterLoss({ track, heard }: Listening, sample: number): number | undefined {
  const frame = frameAt(track.frames, sample);
  const near = sample - track.frames.firstSample[frame] < heard.samplesIn(NEAR_LOSS_MS);
  return near && lostSamplesBefore(track.frames, frame) > 0 ? frame : undefined;
}

/** A lost packet can cut a sound off before it has lasted its sustain time. If it ran into the hole, it began there. */
export function startAcrossLoss(line: Listening, start: number, threshold: Threshold, earliest: number): number {
  const { frames } = line.track;
  const frame = frameAfterLoss(line, start);
  if (frame === undefined) return start;
  const last = frameEnd(frames, frame - 1) - 1;
  const power = powerOfDbov(threshold.levelDbov);
  const allLost = lostSamplesBefore(frames, frame) === frames.firstSample[frame] - last - 1;
  if (!allLost || last < earliest || !isFineOver(line.heard, last, -1, power)) return start;
  return startAcrossLoss(line, fineEdge(line.heard, last, -1, power, earliest), threshold, earliest);
}

function isNoResponse(heard: Envelope, sound: Span, next: Span | undefined): boolean {
  const alone = !next || next.from - sound.to > heard.samplesIn(isClick(heard, next) ? WORD_PAUSE_MS : PLOSIVE_LEAD_MS);
  return (alone && isClick(heard, sound)) || isSignalTone(heard, sound);
}

/** Background sound can outdo the peaks that the thresholds were raised over, but it comes nowhere near the voice. */
function isBackground({ heard, voiceDbov }: Listening, { from, to }: Span): boolean {
  return (
    voiceDbov !== undefined &&
    vowelsIn(heard, { from, to: to + heard.samplesIn(VOICE_LEAD_MS) }, voiceDbov).length === 0
  );
}

/** Past the faint tail of a sound, which the most sensitive variant would otherwise take for an onset. */
function pastTail({ heard, thresholds }: Listening, end: number, limit: number): number {
  const pause = heard.samplesIn(WORD_PAUSE_MS);
  let tailEnd = end;
  for (const sound of soundsIn(heard, { from: end, to: limit }, thresholds.sensitive)) {
    if (sound.from - tailEnd > pause || sound.to > limit - heard.window) break;
    tailEnd = sound.to;
  }
  return Math.min(tailEnd + heard.window, limit);
}

export function findResponse(line: Listening, settings: AnalysisSettings): Response {
  const { heard, thresholds, question, endSample } = line;
  const threshold = thresholds[settings.headline_variant];
  const resumePause = heard.samplesIn(settings.resume_pause_ms);
  const all = [...soundsIn(heard, { from: Math.max(0, question.from - 2 * resumePause), to: endSample }, threshold)];
  const real = (sound: Span, index: number): boolean =>
    !isNoResponse(heard, sound, all[index + 1]) && !isBackground(line, sound);

  // A stray click before the question must not make the response look like the rest of an earlier answer.
  const earliest = all.findIndex(real);
  const sounds = earliest < 0 ? [] : all.slice(earliest);
  const prompted = firstPromptedSound(sounds, { ...question, resumePause, wordPause: heard.samplesIn(WORD_PAUSE_MS) });
  const earlierEnd = sounds[prompted - 1]?.to;
  let first = earliest < 0 ? all.length : earliest + prompted;
  while (first < all.length && !real(all[first], first)) first++;

  const asideEnd = first > 0 ? pastTail(line, all[first - 1].to, all[first]?.from ?? endSample) : 0;
  const searchStart = Math.max(question.from, asideEnd);
  const onsets = byVariant((name) => {
    if (first === all.length) return null;
    const [sound] =
      name === settings.headline_variant
        ? [all[first]]
        : soundsIn(heard, { from: searchStart, to: endSample }, thresholds[name]);
    return sound ? startAcrossLoss(line, sound.from, thresholds[name], searchStart) : null;
  });
  return {
    searchStart,
    earlierEnd: earlierEnd === undefined ? undefined : earlierEnd - 1,
    sounds: within(all, { from: all[first]?.from ?? endSample, to: endSample }),
    onsets,
  };
}
