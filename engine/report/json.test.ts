import Ajv from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { foreignReport, reportOf } from '../../test/support/reports.ts';
import { parseReports, reportJsonSchema, reportsJson } from './json.ts';
import { reportSchema } from './schema.ts';

const report = JSON.parse(reportsJson([reportOf([[500, 'onset_not_found'], [-20]])]));

test('the published JSON Schema is the present one (npx vitest run engine/report/json -u renews it)', async () => {
  await expect(reportsJson([reportJsonSchema()])).toMatchFileSnapshot('../../docs/mrl-report.schema.json');
});

test('another validator accepts a report under that schema, and refuses a wrong one', () => {
  const validate = new Ajv({ validateFormats: false }).compile(reportJsonSchema());
  expect(validate(report), JSON.stringify(validate.errors)).toBe(true);
  expect(validate({ ...report, added_later: 1 })).toBe(true);
  expect(validate({ ...report, results: { ...report.results, n_reported: -1 } })).toBe(false);
  expect(validate({ ...report, measurements: [{ ...report.measurements[1], status: 'reported' }] })).toBe(false);
});

test('a report has every member that the draft requires, and no words where it wants a URI', () => {
  const paths = (value, path) =>
    value && typeof value === 'object'
      ? Object.keys(value).flatMap((key) => paths(value[key], `${path}.${key}`))
      : path;
  expect(
    paths(foreignReport(), '').filter((path) => !paths({ ...report, measurements: [] }, '').includes(path)),
  ).toEqual([]);
  expect(report.instrument.calibration).not.toHaveProperty('reference');
});

test('reports are read back from a file, a list, and the lines of --json', () => {
  const line = JSON.stringify(report);
  for (const text of [reportsJson([report, report]), `${line}\n${line}\n`, `${line}\r\n${line}`])
    expect(parseReports(reportSchema, text, 'file')).toEqual([report, report]);
});
