// Where speech starts and ends in a clip. Stimuli, the reference responder's voice and the turns found in someone
// else's audio are all annotated here, offline, so t0 means the same for each.
import type { Audio } from '../audio/audio.ts';
import { Envelope } from './envelope.ts';
import { powerOfDbov, SILENCE_DBOV } from './levels.ts';
import { noiseFloorDbov } from './noise-floor.ts';
import { fineEdge, hasSound, roughSoundsIn, soundsIn, type Threshold } from './sounds.ts';
import { awayFrom, lengthOf, type Span } from './spans.ts';

/** The levels that place a speech end. Each applies over the floor, but never under its absolute level. */
export const SPEECH_END_RULE = {
  clear_margin_db: 15,
  clear_absolute_dbov: -55,
  clear_sustain_ms: 10,
  decay_margin_db: 6,
  decay_absolute_dbov: -65,
  decay_max_ms: 120,
} as const;

/** A quiet stretch this long is silence and not a consonant. A faint one at the end of a clip can be shorter. */
const SILENCE_MS = 200;
const TAIL_SILENCE_MS = 80;
const FAINT_DBOV = -50;
/** A stretch that is not faint is silence only if it is as steady as noise, and quieter than any talking. */
const NOISE_SWING_DB = 7;
const NOISE_MOST_DBOV = -35;

export interface SpeechAnnotation {
  readonly firstSample: number;
  readonly lastSample: number;
  /** Undefined for a clip with no silence in it. */
  readonly floorDbov: number | undefined;
}

/** What a clip was cut from, where that is known. */
export interface Surroundings {
  readonly floorDbov: number;
  /** A level that the background sound stays under. */
  readonly backgroundDbov: number | undefined;
}

function clearSpeech(floorDbov = SILENCE_DBOV, backgroundDbov = SILENCE_DBOV): Threshold {
  const { clear_margin_db, clear_absolute_dbov, clear_sustain_ms } = SPEECH_END_RULE;
  return {
    levelDbov: Math.max(floorDbov + clear_margin_db, clear_absolute_dbov, backgroundDbov),
    sustainMs: clear_sustain_ms,
  };
}

/** Whether a quiet stretch is the noise that a floor stands for, and not soft speech or a fade. */
function isNoiseAt(envelope: Envelope, quiet: Span, floorDbov: number): boolean {
  if (lengthOf(quiet) < envelope.samplesIn(SILENCE_MS)) return false;
  const [lowDb, highDb] = [25, 75].map((rank) => (noiseFloorDbov(envelope, [quiet], rank) ?? 0) - floorDbov);
  return floorDbov < FAINT_DBOV || (floorDbov < NOISE_MOST_DBOV && lowDb > -3 && highDb < NOISE_SWING_DB);
}

/** In a clip that is all speech, the quietest frames are speech too, and would put the thresholds inside it. */
function ownFloorDbov(envelope: Envelope, clip: Span): number | undefined {
  const floorDbov = noiseFloorDbov(envelope, [clip], 10);
  if (floorDbov === undefined || !hasSound(envelope, clip, clearSpeech(floorDbov))) return undefined;
  const quiet = awayFrom(roughSoundsIn(envelope, clip, clearSpeech(floorDbov)), 0, clip);
  if (quiet.some((span) => isNoiseAt(envelope, span, floorDbov))) return floorDbov;
  const tail = { from: clip.to - envelope.samplesIn(TAIL_SILENCE_MS), to: clip.to };
  const tailDbov = noiseFloorDbov(envelope, [tail], 50) ?? 0;
  return tailDbov < Math.min(FAINT_DBOV, floorDbov) ? tailDbov : undefined;
}

/** Follows the decay of the last clear speech, and places its last sample. */
function decayEnd(envelope: Envelope, clip: Span, clear: Span, decayDbov: number): number {
  const power = powerOfDbov(decayDbov);
  const limit = Math.min(clip.to, clear.to + envelope.samplesIn(SPEECH_END_RULE.decay_max_ms)) - 1;
  const under = envelope.nextUnder(clear.to - 1, limit + envelope.window, power);
  return fineEdge(envelope, Math.max(clear.to - 1, under - envelope.window), 1, power, limit);
}

/** The speech in a stretch of a longer sound, or undefined if there is none. */
export function annotateSpan(envelope: Envelope, clip: Span, around?: Surroundings): SpeechAnnotation | undefined {
  const floorDbov = around ? around.floorDbov : ownFloorDbov(envelope, clip);
  const clear = clearSpeech(floorDbov, around?.backgroundDbov);
  const last = roughSoundsIn(envelope, clip, clear).at(-1);
  if (!last) return undefined;
  const [first] = soundsIn(envelope, clip, clear);
  const decayDbov = Math.max(
    (floorDbov ?? SILENCE_DBOV) + SPEECH_END_RULE.decay_margin_db,
    SPEECH_END_RULE.decay_absolute_dbov,
    around?.backgroundDbov ?? SILENCE_DBOV,
  );
  return { firstSample: first.from, lastSample: decayEnd(envelope, clip, last, decayDbov), floorDbov };
}

/** The speech in a whole clip, or undefined if it is silent. */
export function annotateSpeech(audio: Audio): SpeechAnnotation | undefined {
  return annotateSpan(Envelope.of(audio), { from: 0, to: audio.samples.length });
}
