// How much a wait changed from one run to another, with a 95% bootstrap interval.
import { seededRandom } from '../random.ts';
import { ascending, nearestRank, percentile } from '../statistics.ts';
import type { Wait } from './waits.ts';

export const LEAST_TURNS = 10;
const LEAST_CALLS = 5;
const DRAWS = 2000;
/** The same two runs always give the same interval. */
const SEED = 1;

export interface Change {
  readonly ms: number;
  /** Undefined with too few turns. */
  readonly interval: readonly [lowMs: number, highMs: number] | undefined;
}

type Sample = Pick<Wait, 'ms' | 'call'>;

/** Two turns that both went unanswered have not changed. */
const minus = (b: number, a: number): number => (b === a ? 0 : b - a);

export function medianOf(samples: readonly Sample[]): number {
  return percentile(
    samples.map(({ ms }) => ms),
    50,
  );
}

/** Medians of resamples of whole calls, or of turns where calls are few. Sorted once, each costs one pass. */
function resampledMedians(samples: readonly Sample[], random: () => number): Float64Array {
  const sorted = samples.toSorted((a, b) => minus(a.ms, b.ms));
  const calls = [...Map.groupBy(sorted.keys(), (at) => sorted[at].call ?? `turn ${at}`).values()];
  const units = calls.length >= LEAST_CALLS ? calls : sorted.map((_, at) => [at]);
  const weights = new Int32Array(sorted.length);
  return new Float64Array(DRAWS).map(() => {
    weights.fill(0);
    let total = 0;
    for (let drawn = 0; drawn < units.length; drawn++) {
      const unit = units[Math.floor(random() * units.length)];
      for (const at of unit) weights[at]++;
      total += unit.length;
    }
    let at = 0;
    for (let seen = weights[0]; seen < total / 2; seen += weights[at]) at++;
    return sorted[at].ms;
  });
}

function middle95(draws: Float64Array): Change['interval'] {
  const sorted = ascending(draws);
  return [nearestRank(sorted, 2.5), nearestRank(sorted, 97.5)];
}

export function changeInMedian(a: readonly Sample[], b: readonly Sample[]): Change {
  const ms = minus(medianOf(b), medianOf(a));
  if (Math.min(a.length, b.length) < LEAST_TURNS) return { ms, interval: undefined };
  const random = seededRandom(SEED);
  const [ofA, ofB] = [resampledMedians(a, random), resampledMedians(b, random)];
  return { ms, interval: middle95(ofB.map((median, at) => minus(median, ofA[at]))) };
}

/** Each turn of B less the turn of A that played the same stimulus for the same time: first with first, and so on. */
export function pairedDifferences(a: readonly Wait[], b: readonly Wait[]): Sample[] {
  const inA = Map.groupBy(a, ({ stimulus }) => stimulus);
  return [...Map.groupBy(b, ({ stimulus }) => stimulus)].flatMap(([stimulus, turns]) => {
    const earlier = (stimulus !== undefined && inA.get(stimulus)) || [];
    return turns.slice(0, earlier.length).map(({ ms, call }, at) => ({ call, ms: minus(ms, earlier[at].ms) }));
  });
}

export function medianChange(differences: readonly Sample[]): Change {
  return { ms: medianOf(differences), interval: middle95(resampledMedians(differences, seededRandom(SEED))) };
}
