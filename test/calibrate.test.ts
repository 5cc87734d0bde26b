import { expect, test } from 'vitest';
import { reported } from './support/calls.ts';
import { hostStalled, turnscope } from './support/cli.ts';

const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];

test('a sweep finds a small error, and makes the runs that it fits estimates', async () => {
  const { json, code, stderr } = await turnscope(['calibrate', '--json']);
  const [calibration] = json;
  if (/too busy/.test(calibration?.verdict.words) || /Close other work/.test(stderr)) throw hostStalled();
  expect(code).toBe(0);
  expect((calibration.points.length + calibration.off_grid.points.length + calibration.n_discarded) % 72).toBe(0);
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
