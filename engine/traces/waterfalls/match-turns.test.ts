import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchTurns } from './match-turns.ts';

test('at any clock offset, each turn finds its own in a trace that holds other calls too', async () => {
  const turn = fc.record({ gapMs: fc.integer({ min: 4000, max: 20_000 }), lagMs: fc.integer({ min: 0, max: 400 }) });
  const offset = fc.integer({ min: -1e9, max: 1e9 });
  const found = (turns, offsetMs) => {
    let atMs = 0;
    const runMs = turns.map(({ gapMs }) => (atMs += gapMs));
    const traceMs = [-900_000, ...runMs.map((ms, at) => ms + turns[at].lagMs), atMs + 900_000];
    const matching = matchTurns(
      runMs,
      traceMs.map((ms) => ms + offsetMs),
    );
    expect(matching.partners).toEqual(turns.map((_, at) => at + 1));
    expect(Math.abs(matching.offsetMs - offsetMs - 200)).toBeLessThanOrEqual(200);
  };
  await fc.assert(fc.property(fc.array(turn, { minLength: 2, maxLength: 60 }), offset, found));
});

test('evenly spaced turns that fit at two offsets need the offset, or clocks that agree', () => {
  const [runMs, traceMs] = [
    [0, 10_000],
    [50_000, 60_000, 70_000],
  ];
  expect(() => matchTurns(runMs, traceMs)).toThrow(/--clock-offset/);
  expect(matchTurns(runMs, traceMs, 60_000).partners).toEqual([1, 2]);
  expect(matchTurns([59_700, 69_700], traceMs)).toEqual({ partners: [1, 2], offsetMs: 300 });
});
