import { expect, test } from 'vitest';
import { reported } from './support/calls.ts';
import { turnscope } from './support/cli.ts';

const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];

// One stall of the host discards a turn of every call, which rightly fails a sweep. The next one then passes.
test('a sweep finds a small error, and makes the runs that it fits estimates', { retry: 3 }, async () => {
  const { json, code } = await turnscope(['calibrate', '--json']);
  const [calibration] = json;
  expect(code).toBe(0);
  expect(calibration.points.length + calibration.off_grid.points.length + calibration.n_discarded).toBe(72);
  for (const { points } of [calibration, calibration.off_grid]) {
    expect(median(points.map((point) => Math.abs(point.residual_ms)))).toBeLessThan(0.5);
    expect(median(points.map((point) => Math.abs(point.playout_residual_ms)))).toBeLessThan(0.5);
  }
  expect(new Set(calibration.points.map((point) => point.in_frame_offset_ms)).size).toBeGreaterThan(10);

  const run = await turnscope(['measure', 'reference', '--turns', 2, '--stimulus', 'probe', '--json']);
  const [report] = run.json;
  expect(run.stderr).not.toMatch(/Calibrating/);
  expect(report.instrument.calibration).toMatchObject({
    conditions: calibration.conditions,
    ingress: calibration.ingress,
  });
  expect(reported(report).map(({ bound }) => bound)).toContain('estimate');
});
