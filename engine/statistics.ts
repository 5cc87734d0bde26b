import type { Distribution } from './report/schema.ts';

const LEAST_FOR_P99 = 100;

/** To a tenth of a microsecond, which is finer than any stamp and keeps floating-point dust out of reports. */
export function tidy(value: number): number {
  return Math.round(value * 1e4) / 1e4 + 0;
}

export function ascending(values: ArrayLike<number>): Float64Array {
  return Float64Array.from(values).sort();
}

/** The nearest-rank percentile (0 to 100) of values in ascending order: always one of the values, or NaN of none. */
export function nearestRank(sorted: ArrayLike<number>, percent: number): number {
  return sorted[Math.max(0, Math.ceil((percent * sorted.length) / 100) - 1)] ?? Number.NaN;
}

/** The same, of values in any order. */
export function percentile(values: ArrayLike<number>, percent: number): number {
  return nearestRank(ascending(values), percent);
}

export function distribution(values: ArrayLike<number>): Distribution {
  const sorted = ascending(values);
  const at = (percent: number): number | null => (sorted.length > 0 ? nearestRank(sorted, percent) : null);
  return {
    min_ms: at(0),
    mean_ms: sorted.length > 0 ? tidy(sorted.reduce((sum, value) => sum + value, 0) / sorted.length) : null,
    p50_ms: at(50),
    p95_ms: at(95),
    p99_ms: sorted.length >= LEAST_FOR_P99 ? at(99) : null,
    max_ms: at(100),
  };
}

export function tally<Key extends string>(keys: Iterable<Key>): Partial<Record<Key, number>> {
  const counts = [...Map.groupBy(keys, (key) => key)].map(([key, { length }]) => [key, length]);
  return Object.fromEntries(counts);
}
