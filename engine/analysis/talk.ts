// Where one side of someone else's call talks. It uses the standard onset variants whatever the settings, so that
// asking "what if" moves onsets and never the turns themselves.
import type { Track } from '../capture/track.ts';
import { WORD_PAUSE_MS } from './earlier-audio.ts';
import { Envelope } from './envelope.ts';
import { roughFloorDbov } from './noise-floor.ts';
import { isSignalTone } from './non-speech.ts';
import { type AnalysisSettings, STANDARD_SETTINGS } from './settings.ts';
import { roughSoundsIn } from './sounds.ts';
import { joined, lengthOf, type Span } from './spans.ts';
import { lineLevels } from './thresholds.ts';
import { speechLevelDbov } from './vowels.ts';

/** Levels are taken afresh this often, since a line's background changes. */
const PART_MS = 20_000;
const TALK_LEAST_MS = 80;
/** A part whose loudest sound is this far under the call's holds only background. */
const SPEECH_RANGE_DB = 20;
const USUAL_SPEECH_LEAST_DBOV = -30;

function partsOf(envelope: Envelope): Span[] {
  const { length } = envelope.samples;
  const count = Math.max(1, Math.round(length / envelope.samplesIn(PART_MS)));
  const edge = (part: number): number => Math.round((part * length) / count);
  return Array.from({ length: count }, (_, part) => ({ from: edge(part), to: edge(part + 1) }));
}

function typicalSpeechDbov(levelsDbov: readonly (number | undefined)[]): number | undefined {
  const sorted = levelsDbov.filter((level) => level !== undefined).sort((a, b) => b - a);
  const spoken = sorted.filter((level) => level > sorted[0] - SPEECH_RANGE_DB);
  return spoken[spoken.length >> 1];
}

export interface Talk {
  /** Stretches of talk, with pauses between words closed. */
  readonly stretches: readonly Span[];
  readonly speechDbov: number | undefined;
}

export function withStandardVariants(settings: AnalysisSettings): AnalysisSettings {
  return { ...settings, onset_variants: STANDARD_SETTINGS.onset_variants };
}

/** The absolute levels suit speech at a usual level. They go down with a side that was recorded more faintly. */
function forTalkAt(speechDbov: number | undefined, settings: AnalysisSettings): AnalysisSettings {
  const lowerDb = Math.max(0, USUAL_SPEECH_LEAST_DBOV - (speechDbov ?? 0));
  const onset_variants = STANDARD_SETTINGS.onset_variants.map((variant) => ({
    ...variant,
    absolute_dbov: variant.absolute_dbov - lowerDb,
  }));
  return { ...settings, onset_variants };
}

/** One side of a call. */
export interface Line {
  /** As it came. */
  readonly track: Track;
  /** The same without its echo. */
  readonly heard: Envelope;
  /** The whole call in this side's samples, which is longer than its track where it sends only while it speaks. */
  readonly call: Span;
}

export function findTalk({ track, heard, call }: Line, settings: AnalysisSettings): Talk {
  const spans = partsOf(heard);
  const parts = spans.map((span) => ({
    span,
    roughFloorDbov: roughFloorDbov(Envelope.of(track), spans.length > 1 ? span : call),
  }));
  const speechDbov = typicalSpeechDbov(parts.map((part) => speechLevelDbov(heard, part.span, part.roughFloorDbov)));
  const sounds = parts.flatMap((part) => {
    const context = { ...part, speechDbov, promptedFrom: undefined, floorTo: part.span.from };
    const { thresholds } = lineLevels(track, heard, context, forTalkAt(speechDbov, settings));
    return roughSoundsIn(heard, part.span, thresholds.headline);
  });
  const words = joined(sounds, 1).filter((word) => !isSignalTone(heard, word));
  const stretches = joined(words, heard.samplesIn(WORD_PAUSE_MS)).filter(
    (stretch) => lengthOf(stretch) >= heard.samplesIn(TALK_LEAST_MS),
  );
  return { stretches, speechDbov };
}
