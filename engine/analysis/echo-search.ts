// Whether what one side said comes back on the other side's line, and how late and how loud. Short probes are
// matched one by one, so that a path which drops a frame, or an agent that talks over part of the echo, hides nothing.
import { correlate } from '../audio/correlate.ts';
import type { Envelope } from './envelope.ts';
import { hasSound, type Threshold } from './sounds.ts';
import { lengthOf, type Span } from './spans.ts';

/** Both sides are compared at this rate, whatever their own. It keeps what every codec and loudspeaker passes. */
const RATE_HZ = 4000;
const PER_MS = RATE_HZ / 1000;
const PROBE_MS = 200;
const MOST_PROBES = 6;
/** Each side's clock is anchored apart, so an echo can seem to come a little early. */
export const EARLY_MS = 40;
/** Two probes that match this well at one delay are an echo. A single probe must match far better. */
const AGREED_LIKENESS = 0.35;
const SOLE_LIKENESS = 0.9;
const AGREED_WITHIN_MS = 0.6;
/** A steady tone matches any tone of its pitch at many delays, which proves nothing. */
const RIVAL_SHARE = 0.97;

export interface EchoPath {
  readonly delayMs: number;
  /** Of power. */
  readonly gain: number;
}

/** A stretch of one side's talk, and the other side's line from the same instant. */
export interface Crossing {
  readonly source: Envelope;
  readonly talk: Span;
  readonly target: Envelope;
  /** The target's sample at the instant of the talk's first. */
  readonly targetFrom: number;
  /** What counts as any sound at all on the target. */
  readonly audible: Threshold;
}

interface Match extends EchoPath {
  readonly likeness: number;
}

/** Brings a stretch to the common rate, and tilts its spectrum up, which makes unlike speech match less by chance. */
function sketch({ samples, sampleRateHz }: Envelope, from: number, count: number): Float64Array {
  const step = sampleRateHz / RATE_HZ;
  const sums = new Float64Array(count + 2);
  for (let each = 0, index = from; each < sums.length; each++) {
    const end = Math.min(samples.length, from + Math.round((each + 1) * step));
    const first = index;
    let sum = 0;
    for (; index < end; index++) if (index >= 0) sum += samples[index];
    sums[each] = index > first ? sum / (index - first) : 0;
  }
  for (let each = 0; each < count; each++) sums[each] = sums[each + 2] - sums[each];
  return sums.subarray(0, count);
}

export function dot(a: Float64Array, b: Float64Array, offset = 0): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index] * b[index + offset];
  return sum;
}

/** The normalised correlation at each lag at which all of `probe` lies inside `line`. */
function likenesses(probe: Float64Array, line: Float64Array): Float64Array {
  const lags = line.length - probe.length;
  const result = lags < 64 ? new Float64Array(lags).map((_, lag) => dot(probe, line, lag)) : correlate(probe, line);
  const probeEnergy = dot(probe, probe);
  let energy = dot(line.subarray(0, probe.length), line);
  for (let lag = 0; lag < lags; lag++) {
    result[lag] = Math.abs(result[lag]) / Math.sqrt(probeEnergy * (energy + probe.length) + 1);
    energy += line[lag + probe.length] ** 2 - line[lag] ** 2;
  }
  return result.subarray(0, lags);
}

function targetSample({ source, talk, target, targetFrom }: Crossing, sample: number, delayMs: number): number {
  return targetFrom + target.samplesIn(((sample - talk.from) * 1000) / source.sampleRateHz + delayMs);
}

function matchOf(crossing: Crossing, probe: Span, delaysMs: Span): Match | undefined {
  const { source, target } = crossing;
  const count = Math.floor((lengthOf(probe) * RATE_HZ) / source.sampleRateHz);
  const line = sketch(target, targetSample(crossing, probe.from, delaysMs.from), count + lengthOf(delaysMs) * PER_MS);
  const values = likenesses(sketch(source, probe.from, count), line);
  let lag = 0;
  for (let each = 1; each < values.length; each++) if (values[each] > values[lag]) lag = each;
  const likeness = values[lag];
  const hasRival = (): boolean =>
    values.some((value, each) => value > RIVAL_SHARE * likeness && Math.abs(each - lag) > 2 * PER_MS);
  if (!(likeness >= AGREED_LIKENESS) || hasRival()) return undefined;
  const delayMs = delaysMs.from + lag / PER_MS;
  const returned = target.power(targetSample(crossing, probe.from, delayMs), targetSample(crossing, probe.to, delayMs));
  return { delayMs, likeness, gain: returned / source.power(probe.from, probe.to) };
}

/** The loudest pieces of the talk that have any sound after them on the other line. */
function probesOf(crossing: Crossing, delaysMs: Span): Span[] {
  const { source, talk, target, audible } = crossing;
  const count = Math.max(2, Math.floor(lengthOf(talk) / source.samplesIn(PROBE_MS)));
  const edge = (probe: number): number => talk.from + Math.round((probe * lengthOf(talk)) / count);
  const lineAfter = ({ from, to }: Span, mostMs: number): Span => ({
    from: targetSample(crossing, from, delaysMs.from),
    to: targetSample(crossing, to, mostMs),
  });
  return Array.from({ length: count }, (_, probe) => ({ from: edge(probe), to: edge(probe + 1) }))
    .filter((probe) => hasSound(target, lineAfter(probe, delaysMs.to), audible))
    .map((probe) => ({ probe, power: source.power(probe.from, probe.to) }))
    .sort((a, b) => b.power - a.power)
    .slice(0, MOST_PROBES)
    .map(({ probe }) => probe);
}

/** The echo's path, if its delay lies in a range of whole milliseconds. */
export function findEchoPath(crossing: Crossing, delaysMs: Span): EchoPath | undefined {
  const matches: Match[] = [];
  for (const probe of probesOf(crossing, delaysMs)) {
    const match = matchOf(crossing, probe, delaysMs);
    if (!match) continue;
    const agreed = matches.find(({ delayMs }) => Math.abs(delayMs - match.delayMs) < AGREED_WITHIN_MS);
    // The other side's own voice only ever adds to what returns, so the lower gain is the echo's.
    if (agreed) return { delayMs: match.delayMs, gain: Math.min(agreed.gain, match.gain) };
    matches.push(match);
  }
  return matches.find(({ likeness }) => likeness >= SOLE_LIKENESS);
}
