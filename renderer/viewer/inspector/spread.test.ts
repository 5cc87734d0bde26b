import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { spread } from './spread.ts';

const label = fc.record({
  centre: fc.integer({ min: 0, max: 600 }),
  size: fc.integer({ min: 5, max: 60 }),
  weight: fc.constantFrom(1, 1000),
});

test('labels stay in order, inside the lane and clear of each other', async () => {
  await fc.assert(
    fc.property(fc.array(label, { maxLength: 10 }), (unsorted) => {
      const labels = unsorted.toSorted((a, b) => a.centre - b.centre);
      const starts = spread(labels, 0, 600);
      const ends = starts.map((start, index) => start + labels[index].size);
      for (const [index, limit] of [...starts, 600].entries()) expect(ends[index - 1] ?? 0).toBeLessThan(limit + 1e-6);
    }),
  );
});

test('a label with room stays on its place, and a heavy one keeps its place in a crowd', () => {
  const labels = [
    { centre: 50, size: 20 },
    { centre: 300, size: 20, weight: 1000 },
    { centre: 300, size: 60 },
    { centre: 301, size: 40 },
  ];
  expect(spread(labels, 0, 600).map(Math.round)).toEqual([40, 290, 310, 370]);
});
