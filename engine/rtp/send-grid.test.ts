import { expect, test } from 'vitest';
import { takeGridPlace } from './send-grid.ts';

test.each([
  [4, 100_000, 300_000],
  [20, 100_000, 1_900_000],
  [40, 50_000, 1_950_000],
  [160, 25_000, 3_975_000],
])('%i streams are sent %i ns apart, within %i ns', (count, apartNs, spanNs) => {
  const places = Array.from({ length: count }, () => takeGridPlace('caller'));
  const firstNs = places[0].from(1e9);
  const duesNs = places.map((place) => place.from(firstNs) - firstNs).sort((one, other) => one - other);
  for (const place of places) place.release();
  expect(Math.min(...duesNs.slice(1).map((dueNs, at) => dueNs - duesNs[at]))).toBe(apartNs);
  expect(duesNs.at(-1)).toBe(spanNs);
});
