import { expect, test } from 'vitest';
import { sweepDelaysMs } from './delays.ts';
import { fittingCalibration, storeCalibration } from './store.ts';
import { instrumentError, summarise } from './summary.ts';

const conditions = {
  reference_point: 'rtp-endpoint',
  codec: 'G.711',
  profile: 'clean',
  concurrency: 24,
  loop: 'tuned',
};
const points = (residualOf, length = 48) =>
  Array.from({ length }, (_, index) => ({
    programmed_ms: 137,
    in_frame_offset_ms: 1,
    residual_ms: residualOf(index),
    playout_residual_ms: residualOf(index),
  }));
const sweep = (onGrid, offGridPoints = []) =>
  summarise(conditions, 'a test', { points: onGrid, offGridPoints, discarded: 0 });

test('bias is the mean residual, and the error is the nearest-rank p95 of their sizes', () => {
  const { ingress, verdict } = sweep(points((index) => -(index + 1) / 1000, 40));
  expect(ingress).toEqual({ bias_ms: -0.0205, p95_abs_error_ms: 0.038 });
  expect(verdict.passed).toBe(true);
});

test.each([
  ['a large bias with a tight spread', points((index) => 17.5 + (index % 3) / 100), /arithmetic, not timing noise/],
  ['a wide spread', points((index) => (index % 8) * 2), /too busy/],
  ['too few points', points(() => 0.01, 5), /Only 5 turns/],
])('%s fails, and is named', (_name, residuals, words) => {
  expect(sweep(residuals).verdict).toEqual({ passed: false, words: expect.stringMatching(words) });
});

test('a real target gets the worse of the figures on and off the grid', () => {
  const calibration = sweep(
    points(() => 0.02),
    points(() => 0.11),
  );
  expect(instrumentError(calibration, 'reference').ingress.p95_abs_error_ms).toBe(0.02);
  expect(instrumentError(calibration, 'real').ingress.p95_abs_error_ms).toBe(0.11);
  expect(calibration.verdict.words).toContain('within 0.110 ms');
});

test('a calibration fits only its own conditions, and only until a later one fails', () => {
  const passed = { ...sweep(points(() => 0.02)), measured_unix_ms: Date.now() - 1000 };
  storeCalibration(passed);
  expect(fittingCalibration({ ...conditions, concurrency: 1 })).toEqual(passed);
  for (const other of [{ concurrency: 25 }, { codec: 'opus' }, { profile: 'lte' }, { loop: 'portable' }]) {
    expect(fittingCalibration({ ...conditions, ...other })).toBeUndefined();
  }
  storeCalibration(sweep(points(() => 9)));
  expect(fittingCalibration(conditions)).toBeUndefined();
});

test('a sweep has the fixed delays, and few that are whole frames', () => {
  const delaysMs = sweepDelaysMs(72);
  expect(delaysMs).toEqual(expect.arrayContaining([137, 213, 353, 457, 806]));
  expect(delaysMs.filter((delayMs) => delayMs % 20 === 0).length).toBeLessThan(10);
});
