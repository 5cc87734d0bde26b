// Figures as points to chart.
import { type Bound, isReported, type Report, type ReportedMeasurement } from '../../../engine/report/schema.ts';
import { type Clock, counted, figure, milliseconds, percent } from '../../../engine/report/words.ts';
import type { Point } from '../../components/chart.tsx';
import { roundStep } from '../../components/round-step.ts';
import { turnName } from '../text.ts';

export interface Timed {
  readonly ms: number;
  readonly bound: Bound;
  /** A comparison has only the figures. */
  readonly turn?: ReportedMeasurement;
}

/** A point that stands for a turn. */
export interface TurnPoint extends Point {
  readonly turn?: ReportedMeasurement;
}

export function clockOf(turn: ReportedMeasurement, clock: Clock): number | null {
  return clock === 'ingress' || clock === 'playout' ? turn.figure[`${clock}_ms`] : turn[`${clock}_ms`];
}

export function firstSoundClocks({ measurement }: Report): readonly ('ingress' | 'playout')[] {
  return measurement.played_out ? ['ingress'] : ['ingress', 'playout'];
}

/** The reported turns that have this clock, fastest first. */
export function timed(report: Report, clock: Clock): Timed[] {
  return report.measurements
    .filter(isReported)
    .flatMap((turn) => {
      const ms = clockOf(turn, clock);
      return ms === null ? [] : { ms, bound: turn.bound, turn };
    })
    .sort((a, b) => a.ms - b.ms);
}

const noteOn = ({ ms, bound, turn }: Timed): string => `${turn ? `${turnName(turn)}: ` : ''}${milliseconds(ms, bound)}`;

/** Past this many, neighbours on a curve share a pixel. */
const MOST_POINTS = 600;

export function cumulative(sorted: readonly Timed[]): TurnPoint[] {
  const stride = Math.ceil(sorted.length / MOST_POINTS);
  const points = sorted.flatMap((each, rank) => {
    const share = (rank + 1) / sorted.length;
    const kept = rank % stride === 0 || sorted.length - rank <= stride;
    return kept ? { x: each.ms, y: 100 * share, turn: each.turn, note: `${noteOn(each)} (${percent(share)})` } : [];
  });
  return points.length > 0 ? [{ ...points[0], y: 0 }, ...points] : [];
}

export const indexOf = ({ turn }: Timed): number => turn?.turn ?? 0;

/** Where many turns would fall on one spot, one stands for them. Outliers stand alone, so they are always kept. */
export function byTurn(sorted: readonly Timed[], shift: number): TurnPoint[] {
  const grainMs = sorted.length > MOST_POINTS ? (sorted[sorted.length - 1].ms - sorted[0].ms) / 100 : 0;
  const turnsASpot = sorted.reduce((most, each) => Math.max(most, indexOf(each)), 0) / 100;
  const spots = Map.groupBy(sorted, (each) =>
    grainMs ? `${Math.round(indexOf(each) / turnsASpot)} ${Math.round(each.ms / grainMs)}` : each,
  );
  return [...spots.values()].map(([each]) => ({
    x: indexOf(each) + shift,
    y: each.ms,
    turn: each.turn,
    note: noteOn(each),
  }));
}

/** Histograms over the same round bins. A bin stands for its middle turn, and an empty one for the nearest. */
export function histograms(
  sets: readonly (readonly Timed[])[],
  asShares = false,
): { bars: TurnPoint[][]; fromMs: number; toMs: number } {
  const ends = sets.flatMap((sorted) => (sorted.length > 0 ? [sorted[0].ms, sorted[sorted.length - 1].ms] : []));
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const wanted = Math.max(1, (high - low) / Math.max(14, Math.min(40, 2 * Math.sqrt(sets[0]?.length ?? 0))));
  const widthMs = roundStep(wanted);
  // An empty bin at each end closes the outline.
  const [first, end] = [Math.floor(low / widthMs) - 1, Math.floor(high / widthMs) + 2];
  const bars = sets.map((sorted) => {
    const bins = Map.groupBy(sorted, ({ ms }) => Math.floor(ms / widthMs));
    let [standing] = sorted;
    return Array.from({ length: standing ? end - first : 0 }, (_, index) => {
      const members = bins.get(first + index) ?? [];
      const fromMs = (first + index) * widthMs;
      standing = members[members.length >> 1] ?? standing;
      return {
        x: fromMs + widthMs / 2,
        y: asShares ? (100 * members.length) / sorted.length : members.length,
        turn: standing.turn,
        note: `${figure(fromMs, 'estimate', 0)} to ${figure(fromMs + widthMs, 'estimate', 0)} ms: ${counted(members.length, 'turn')}`,
      };
    });
  });
  return { bars, fromMs: first * widthMs, toMs: end * widthMs };
}
