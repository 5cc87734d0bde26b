// Which of a trace's turns are which of a run's. The two clocks may differ by any offset, but not in their pattern.
import { firstIndexWhere } from '../../analysis/timeline.ts';
import { InputError } from '../../errors.ts';
import { percentile } from '../../statistics.ts';

/** How much the agent's idea of a turn's end may vary from turn to turn. */
const TOLERANCE_MS = 750;
/** Clocks that are both set by the network put a turn this near, a slow recogniser included. */
const AGREEING_MS = 3000;
const ANCHORS = 3;
const PROBES = 24;

export interface Matching {
  /** For each of the run's instants, the index of the trace's, or undefined. */
  readonly partners: (number | undefined)[];
  readonly offsetMs: number;
}

/** The one instant near to another. Where two are, neither is trusted. */
function partnerOf(traceMs: readonly number[], atMs: number): number | undefined {
  const first = firstIndexWhere(traceMs.length, (index) => traceMs[index] >= atMs - TOLERANCE_MS);
  const isNear = (index: number): boolean => traceMs[index] <= atMs + TOLERANCE_MS;
  return isNear(first) && !isNear(first + 1) ? first : undefined;
}

/** The first and the last are among them, since only those tell evenly spaced turns from the same shifted by one. */
function spreadOut(values: readonly number[], most: number): number[] {
  const count = Math.min(most, values.length);
  return Array.from(
    { length: count },
    (_, index) => values[Math.round((index * (values.length - 1)) / (count - 1 || 1))],
  );
}

function findOffsetMs(runMs: readonly number[], traceMs: readonly number[]): number {
  const probes = spreadOut(runMs, PROBES);
  let [most, best] = [0, [] as number[]];
  for (const anchorMs of spreadOut(runMs, ANCHORS)) {
    for (const atMs of traceMs) {
      const offsetMs = atMs - anchorMs;
      const count = probes.filter((probeMs) => partnerOf(traceMs, probeMs + offsetMs) !== undefined).length;
      if (count > most) [most, best] = [count, []];
      if (count === most) best.push(offsetMs);
    }
  }
  const agreeing = best.filter((offsetMs) => Math.abs(offsetMs) < AGREEING_MS);
  const [chosen, ...others] = agreeing.length > 0 ? agreeing : best;
  if (others.every((offsetMs) => Math.abs(offsetMs - chosen) <= 2 * TOLERANCE_MS)) return chosen;
  throw new InputError(
    "The trace's turns fit the run's at more than one clock offset. Give the trace of these calls alone, or the offset with --clock-offset MS.",
  );
}

/** Both lists are in ascending order, and neither is empty. */
export function matchTurns(runMs: readonly number[], traceMs: readonly number[], givenOffsetMs?: number): Matching {
  const guessMs = givenOffsetMs ?? findOffsetMs(runMs, traceMs);
  const near = runMs.map((atMs) => partnerOf(traceMs, atMs + guessMs));
  const partners = near.map((index, at) => (near[at - 1] === index || near[at + 1] === index ? undefined : index));
  const offsets = partners.flatMap((index, at) => (index === undefined ? [] : traceMs[index] - runMs[at]));
  return { partners, offsetMs: offsets.length > 0 ? percentile(offsets, 50) : guessMs };
}
