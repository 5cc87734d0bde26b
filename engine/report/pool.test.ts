import { expect, test } from 'vitest';
import { CALIBRATION, reportsOf } from '../../test/support/reports.ts';
import { poolRuns } from './pool.ts';

test('pooled runs give the figures of one run with all their calls', () => {
  const [one, other] = [[[500, 'onset_not_found'], [700]], [[900, 100, 300]]];
  const [pool] = poolRuns([reportsOf(one), reportsOf(other)]);
  const [whole] = reportsOf([...one, ...other]);
  expect(pool.results).toEqual(whole.results);
  expect(pool.measurements).toEqual(whole.measurements);
  expect(pool.calls.at(-1)).toMatchObject({ call: 3, source: 1, source_call: 1 });
});

test('a pool is only as good as its worst calibration', () => {
  const withCalibrations = (calibrations) =>
    poolRuns([reportsOf([[500]]), reportsOf([[600]], { context: { calibrations } })])[0];
  const ingress = { bias_ms: 0.4, p95_abs_error_ms: 1.5 };
  expect(withCalibrations([{ ...CALIBRATION, ingress }]).instrument.calibration.ingress).toEqual(ingress);
  expect(withCalibrations([]).measurements.map(({ bound }) => bound)).toEqual(['upper-bound', 'upper-bound']);
});

test('other agents, other codecs and one run twice are refused', () => {
  const run = reportsOf([[500]]);
  const pooledWith = (variation) => () => poolRuns([run, reportsOf([[600]], variation)]);
  expect(pooledWith({ context: { subject: { sut_identifier: 'Sales' } } })).toThrow(/Front desk against Sales/);
  expect(pooledWith({ record: () => ({ codec: 'G722' }) })).toThrow(/PCMU against G722/);
  expect(() => poolRuns([run, run])).toThrow(/given twice/);
});
