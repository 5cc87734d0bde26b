import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { percentile } from '../../../engine/statistics.ts';
import { byTurn, cumulative, histograms } from './series.ts';

const timedOf = (figuresMs) =>
  figuresMs
    .toSorted((a, b) => a - b)
    .map((ms, at) => ({ ms, bound: 'estimate', turn: { call: at, turn: 1 + (at % 7) } }));
const figures = (maxLength) =>
  fc.array(
    fc.integer({ min: -500_000, max: 9_000_000 }).map((us) => us / 1000),
    { minLength: 1, maxLength, size: 'max' },
  );

test('overlaid histograms share their bins, and count every turn once in the bin that holds it', async () => {
  await fc.assert(
    fc.property(fc.tuple(figures(200), figures(5)), (sets) => {
      const { bars, fromMs, toMs } = histograms(sets.map(timedOf));
      const halfMs = (toMs - fromMs) / bars[0].length / 2;
      expect(bars[1].map(({ x }) => x)).toEqual(bars[0].map(({ x }) => x));
      for (const [at, set] of sets.entries()) {
        const counts = bars[at].map(({ x }) => set.filter((ms) => ms >= x - halfMs && ms < x + halfMs).length);
        expect(bars[at].map(({ y }) => y)).toEqual(counts);
        expect(counts.reduce((a, b) => a + b)).toBe(set.length);
      }
    }),
  );
});

test('each point of the cumulative curve is that percentile, and the curve ends on the slowest turn', async () => {
  await fc.assert(
    fc.property(figures(1500), (set) => {
      const points = cumulative(timedOf(set));
      expect(points.at(-1)).toMatchObject({ x: Math.max(...set), y: 100 });
      for (const { x, y } of points.filter((_, at) => at % 50 === 1)) expect(percentile(set, y - 1e-6)).toBe(x);
    }),
    { numRuns: 25 },
  );
});

test('thinning ten thousand points keeps the outlier', () => {
  const points = byTurn(timedOf([...Array.from({ length: 10_000 }, (_, at) => 500 + (at % 300)), 4000]), 0);
  expect(points.length).toBeLessThan(1000);
  expect(points.filter(({ y }) => y === 4000)).toHaveLength(1);
});
