// Tells speech from other sound by its vowels, which hold their level. Keys, clicks and the clatter of an office do not.
// This only sorts sounds, and places no boundary, so it can work in frames.
import type { Envelope } from './envelope.ts';
import { dbovOfPower, powerOfDbov } from './levels.ts';
import { selectPercentile } from './noise-floor.ts';
import { joined, lengthOf, type Span } from './spans.ts';

/** Three 5 ms windows hold a whole period of a low voice, whose level in any shorter frame rises and falls. */
const FRAME_WINDOWS = 3;
const VOWEL_FRAMES = 5;
const LEAST_DBOV = -55;
const OVER_FLOOR_DB = 15;
const BACKGROUND_PERCENTILE = 85;
const OVER_BACKGROUND_DB = 4;
/** Anything louder, such as a beep, says nothing more about how loud the speech is. */
const SPEECH_MOST_DBOV = -15;

interface Held {
  readonly frame: number;
  /** For each frame, the least power of the vowel's length that starts with it. */
  readonly powers: Float32Array;
}

const known = new WeakMap<Envelope, Held>();

function heldIn(envelope: Envelope): Held {
  const held = known.get(envelope) ?? envelope.framePowers(FRAME_WINDOWS);
  if (known.has(envelope)) return held;
  const { powers } = held;
  for (let first = 0; first < powers.length; first++) {
    let least = first + VOWEL_FRAMES > powers.length ? 0 : powers[first];
    for (let next = first + 1; least > 0 && next < first + VOWEL_FRAMES; next++)
      if (powers[next] < least) least = powers[next];
    powers[first] = least;
  }
  known.set(envelope, held);
  return held;
}

/** The frames at which a vowel can start and lie inside a stretch. */
function startsIn({ from, to }: Span, { frame, powers }: Held): Span {
  return {
    from: Math.max(0, Math.ceil(from / frame)),
    to: Math.min(powers.length, Math.floor(to / frame) - VOWEL_FRAMES + 1),
  };
}

export function leastVowelDbov(floorDbov: number): number {
  return Math.max(floorDbov + OVER_FLOOR_DB, LEAST_DBOV);
}

export function vowelsIn(envelope: Envelope, span: Span, levelDbov: number): Span[] {
  const held = heldIn(envelope);
  const { frame, powers } = held;
  const { from, to } = startsIn(span, held);
  const power = powerOfDbov(levelDbov);
  const vowels: Span[] = [];
  for (let each = from; each < to; each++) {
    const first = each;
    while (each < to && powers[each] > power) each++;
    if (each > first) vowels.push({ from: first * frame, to: (each - 1 + VOWEL_FRAMES) * frame });
  }
  return joined(vowels, 1);
}

/** A loop of its own, since V8 otherwise throws its caller's optimised code away at every call. */
function greatest(powers: Float32Array, { from, to }: Span): number {
  let most = 0;
  for (let each = from; each < to; each++) if (powers[each] > most) most = powers[each];
  return most;
}

/** The level of the loudest vowel in a stretch, or undefined if nothing in it stands out as speech does. */
export function speechLevelDbov(envelope: Envelope, span: Span, floorDbov: number): number | undefined {
  const held = heldIn(envelope);
  const levelDbov = dbovOfPower(greatest(held.powers, startsIn(span, held)));
  return levelDbov > leastVowelDbov(floorDbov) ? Math.min(levelDbov, SPEECH_MOST_DBOV) : undefined;
}

/** The level that a vowel must pass to stand out from the background in some stretches. */
export function overBackgroundDbov(envelope: Envelope, spans: readonly Span[]): number {
  const held = heldIn(envelope);
  const parts = spans.map((span) => startsIn(span, held)).filter(({ from, to }) => to > from);
  const powers = new Float64Array(parts.reduce((count, part) => count + lengthOf(part), 0));
  let count = 0;
  for (const part of parts) {
    powers.set(held.powers.subarray(part.from, part.to), count);
    count += lengthOf(part);
  }
  return dbovOfPower(count > 0 ? selectPercentile(powers, BACKGROUND_PERCENTILE) : 0) + OVER_BACKGROUND_DB;
}
