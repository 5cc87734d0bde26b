// The levels at which a line counts as making a sound: over its noise floor, and over whatever background it plays.
import type { Track } from '../capture/track.ts';
import { Envelope, WINDOW_MS } from './envelope.ts';
import { SILENCE_DBOV } from './levels.ts';
import { noiseFloorDbov } from './noise-floor.ts';
import { carriedParts } from './packets.ts';
import {
  type AnalysisSettings,
  type ByVariant,
  byVariant,
  type OnsetVariant,
  STANDARD_SETTINGS,
  variantNamed,
} from './settings.ts';
import { roughSoundsIn, sustainedPeakDbov, type Threshold } from './sounds.ts';
import { awayFrom, clipped, joined, type Span, within } from './spans.ts';
import { leastVowelDbov, vowelsIn } from './vowels.ts';

/** Speech leads in to its loud vowels, and trails off after them, for up to this long and this far under them. */
const SOFT_SPEECH_MS = 1000;
const SOFT_SPEECH_DB = 28;
/** Sounds closer than this are one event. */
const EVENT_PAUSE_MS = 60;
const FLOOR_MAX_MS = 1000;
/** A floor under this is digital silence, in A-law too. */
const NOISELESS_DBOV = -70;
/** Background sound keeps coming. Fewer loud sounds than this are events of their own. */
const BACKGROUND_LEAST_SOUNDS = 3;

export interface LineLevels {
  readonly floorDbov: number | undefined;
  readonly thresholds: ByVariant<Threshold>;
  /** Whether background sound raised the thresholds. */
  readonly raised: boolean;
  /** The stretches that hold no speech. */
  readonly speechless: readonly Span[];
}

/** The parts of a line that its levels are taken from. */
export interface LineContext {
  readonly span: Span;
  /** What comes before this sample cannot be a response. Undefined where no one question is being judged. */
  readonly promptedFrom: number | undefined;
  /** The floor is taken before this sample. */
  readonly floorTo: number;
  readonly roughFloorDbov: number;
  /** Undefined if nobody speaks. */
  readonly speechDbov: number | undefined;
}

export function thresholdOf(variant: OnsetVariant, floorDbov = SILENCE_DBOV): Threshold {
  return { levelDbov: Math.max(floorDbov + variant.margin_db, variant.absolute_dbov), sustainMs: variant.sustain_ms };
}

interface IdleAudio {
  /** The stretches that hold no speech. */
  readonly speechless: Span[];
  /** The sounds in those that are as loud as speech. */
  readonly loud: Span[];
  /** The stretches that hold neither. */
  readonly quiet: Span[];
}

/**
 * Stretches of loud vowels, with the softer sounds that run on from them. What leads in to a response stays out: if
 * that were background, it would be taken for the onset.
 */
function speechIn(envelope: Envelope, context: LineContext, speechDbov: number, vowels: Span[], pause: number): Span[] {
  const { levelDbov, sustainMs } = thresholdOf(variantNamed(STANDARD_SETTINGS, 'sensitive'), context.roughFloorDbov);
  const soft = { levelDbov: Math.max(levelDbov, speechDbov - SOFT_SPEECH_DB), sustainMs };
  const softIn = (from: number, to: number): Span[] =>
    roughSoundsIn(envelope, clipped({ from, to }, context.span), soft);
  const reach = envelope.samplesIn(SOFT_SPEECH_MS);
  return joined(vowels, pause).map((loud) => {
    const lead = loud.to < (context.promptedFrom ?? Number.POSITIVE_INFINITY) ? reach : 0;
    const chains = joined([...softIn(loud.from - lead, loud.from), loud, ...softIn(loud.to, loud.to + reach)], pause);
    return chains.find(({ to }) => to >= loud.to) ?? loud;
  });
}

function idleAudio(envelope: Envelope, context: LineContext, settings: AnalysisSettings): IdleAudio {
  const { span, speechDbov, roughFloorDbov } = context;
  if (speechDbov === undefined) return { speechless: [span], quiet: [], loud: [] };
  const guard = envelope.samplesIn(settings.background_guard_ms);
  const levelDbov = Math.max(speechDbov - settings.background_range_db, leastVowelDbov(roughFloorDbov));
  // The span can start in the soft end of earlier speech, which without its vowels would pass for background.
  const wider = { ...span, from: Math.min(span.from, Math.max(0, span.from - envelope.samplesIn(SOFT_SPEECH_MS))) };
  const vowels = vowelsIn(envelope, wider, levelDbov);
  const speech = speechIn(envelope, { ...context, span: wider }, speechDbov, vowels, guard);
  const speechless = awayFrom(
    speech.sort((a, b) => a.from - b.from),
    guard,
    span,
  );
  const loud = speechless.flatMap((each) => roughSoundsIn(envelope, each, { levelDbov, sustainMs: 2 * WINDOW_MS }));
  return { speechless, loud, quiet: speechless.flatMap((each) => awayFrom(loud, guard, each)) };
}

/**
 * A loud sound that is no speech, such as typing, is background if the line was making it anyway. If it only follows
 * the question it is the agent's doing, like any other earcon.
 */
function isBusy(heard: Envelope, context: LineContext, { speechless, loud }: IdleAudio, least: Threshold): boolean {
  const { span, promptedFrom, speechDbov } = context;
  const sinceSpeech = speechless.findLast(({ from }) => promptedFrom !== undefined && from < promptedFrom) ?? span;
  const unprompted = { from: sinceSpeech.from, to: promptedFrom ?? span.to };
  const sounds = speechDbov === undefined ? roughSoundsIn(heard, unprompted, least) : within(loud, unprompted);
  return joined(sounds, heard.samplesIn(EVENT_PAUSE_MS)).length >= BACKGROUND_LEAST_SOUNDS;
}

/** A line that is silent until the reply has no background. A stray sound or two after that is the speaker's breath. */
function withoutBreaths(heard: Envelope, { promptedFrom }: LineContext, idle: Span[], least: Threshold): Span[] {
  if (promptedFrom === undefined) return idle;
  const soundsOf = (spans: Span[]): Span[] => spans.flatMap((span) => roughSoundsIn(heard, span, least));
  const untilReply = idle.filter(({ from }) => from < promptedFrom + heard.samplesIn(SOFT_SPEECH_MS));
  const events = joined(soundsOf(idle.slice(untilReply.length)), heard.samplesIn(EVENT_PAUSE_MS));
  const silent = untilReply.length > 0 && soundsOf(untilReply).length === 0;
  return silent && events.length < BACKGROUND_LEAST_SOUNDS ? untilReply : idle;
}

function idleFloorDbov(track: Track, idle: Span[], context: LineContext, percentile: number): number | undefined {
  const before = within(idle, { from: context.span.from, to: context.floorTo });
  const carried = before.flatMap((span) => carriedParts(track.frames, span));
  const floorDbov = noiseFloorDbov(Envelope.of(track), carried, percentile, FLOOR_MAX_MS / WINDOW_MS);
  // An agent that talks until t0 leaves no idle audio, but its pauses and the wait still show the line's noise.
  return floorDbov ?? (context.roughFloorDbov > SILENCE_DBOV ? context.roughFloorDbov : undefined);
}

/** `track` is the line as it came, and `heard` the same without its echo. */
export function lineLevels(
  track: Track,
  heard: Envelope,
  context: LineContext,
  settings: AnalysisSettings,
): LineLevels {
  const audio = idleAudio(heard, context, settings);
  const floorDbov = idleFloorDbov(track, audio.speechless, context, settings.noise_floor_percentile);
  const plain = byVariant((name) => thresholdOf(variantNamed(settings, name), floorDbov));

  const busy = isBusy(heard, context, audio, plain.sensitive);
  const noiseless = (floorDbov ?? SILENCE_DBOV) < NOISELESS_DBOV;
  const quiet = noiseless ? withoutBreaths(heard, context, audio.quiet, plain.sensitive) : audio.quiet;
  const idle = busy ? audio.speechless : quiet;

  const marginDb = settings.background_margin_db;
  const peaks = byVariant((name) =>
    sustainedPeakDbov(heard, idle, { ...plain[name], levelDbov: plain[name].levelDbov - (busy ? marginDb : 0) }),
  );
  const thresholds = byVariant((name) => ({
    ...plain[name],
    levelDbov: Math.max(plain[name].levelDbov, (peaks[name] ?? SILENCE_DBOV) + marginDb),
  }));
  return {
    floorDbov,
    thresholds,
    raised: Object.values(peaks).some((peak) => peak !== undefined),
    speechless: audio.speechless,
  };
}
