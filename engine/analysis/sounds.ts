// Where sounds start and end, to the sample. A sound is a run in which the 5 ms RMS stays over a threshold for the
// sustain time; each edge is then placed with the 2 ms RMS. No single sample is ever compared with a threshold.
import type { Envelope } from './envelope.ts';
import { powerOfDbov } from './levels.ts';
import type { Span } from './spans.ts';

export const FINE_WINDOW_MS = 2;
/** Peaks are read on a ladder of levels this far apart. */
const LADDER_STEP_DB = 0.5;

export interface Threshold {
  readonly levelDbov: number;
  readonly sustainMs: number;
}

/** Whether the 2 ms that end at a sample (`direction` −1) or start at it (+1) are over a power. */
export function isFineOver(envelope: Envelope, sample: number, direction: 1 | -1, power: number): boolean {
  const fine = Math.max(1, envelope.samplesIn(FINE_WINDOW_MS));
  const from = direction > 0 ? sample : sample - fine + 1;
  return envelope.power(from, from + fine) > power;
}

/** From a sample at the edge of a run, steps outwards to the last sample of the 2 ms run there, up to `limit`. */
export function fineEdge(envelope: Envelope, rough: number, direction: 1 | -1, power: number, limit: number): number {
  const isOver = (sample: number): boolean =>
    (limit - sample) * direction >= 0 && isFineOver(envelope, sample, direction, power);
  let edge = rough;
  while (!isOver(edge)) {
    edge += direction;
    if (Math.abs(edge - rough) >= envelope.window) return rough;
  }
  while (isOver(edge + direction)) edge += direction;
  return edge;
}

/** Runs of the trailing 5 ms RMS. Each ends a window's length, less one sample, after its sound does. */
function* runsIn(envelope: Envelope, span: Span, { levelDbov, sustainMs }: Threshold): Generator<Span> {
  const power = powerOfDbov(levelDbov);
  const sustain = envelope.samplesIn(sustainMs);
  const end = span.to + envelope.window - 1;
  let from = envelope.nextSustained(span.from, end, power, sustain);
  while (from !== undefined && from < span.to) {
    const to = envelope.nextUnder(from + sustain, end, power);
    yield { from, to };
    from = envelope.nextSustained(to, end, power, sustain);
  }
}

/** Each sound in a stretch, cut at the stretch's ends. */
export function* soundsIn(envelope: Envelope, span: Span, threshold: Threshold): Generator<Span> {
  const power = powerOfDbov(threshold.levelDbov);
  let earliest = span.from;
  for (const run of runsIn(envelope, span, threshold)) {
    const from = fineEdge(envelope, run.from, -1, power, earliest);
    const to = fineEdge(envelope, run.to - envelope.window, 1, power, span.to - 1) + 1;
    earliest = Math.max(to, from + 1);
    yield { from, to: earliest };
  }
}

/** The same sounds with their edges to within a window, where that is enough: it is several times quicker. */
export function roughSoundsIn(envelope: Envelope, span: Span, threshold: Threshold): Span[] {
  return Array.from(runsIn(envelope, span, threshold), ({ from, to }) => ({ from, to: to - envelope.window + 1 }));
}

export function hasSound(envelope: Envelope, span: Span, { levelDbov, sustainMs }: Threshold): boolean {
  return (
    envelope.nextSustained(span.from, span.to, powerOfDbov(levelDbov), envelope.samplesIn(sustainMs)) !== undefined
  );
}

/** The lowest level of the ladder at which the stretches hold no sound, or undefined if they hold none at `least`. */
export function sustainedPeakDbov(envelope: Envelope, spans: readonly Span[], least: Threshold): number | undefined {
  const sustain = envelope.samplesIn(least.sustainMs);
  let peakDbov: number | undefined;
  for (const { from, to } of spans) {
    let found = envelope.nextSustained(from, to, powerOfDbov(peakDbov ?? least.levelDbov), sustain);
    while (found !== undefined) {
      peakDbov = (Math.floor((peakDbov ?? least.levelDbov) / LADDER_STEP_DB) + 1) * LADDER_STEP_DB;
      found = envelope.nextSustained(found, to, powerOfDbov(peakDbov), sustain);
    }
  }
  return peakDbov;
}
