import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { measureOptionsSchema } from '../../main/jobs/measure-options.ts';
import { describeWith } from '../../test/support/needs.ts';
import { CALLS, REPORT, SIP, TARGET } from '../screens/measure/call-fields.ts';
import { commandOf, faultsOf, optionsOf, valuesOf } from './model.ts';

const FIELDS = [TARGET, CALLS, ...REPORT, ...SIP];
const faults = (values) =>
  faultsOf(FIELDS, measureOptionsSchema, optionsOf(FIELDS, { target: 'reference', ...values }));

test('what is typed becomes options, and they fill the form again', () => {
  const typed = {
    target: ' sip:a@b ',
    calls: '3',
    name: '',
    calibrate: false,
    'sip.srtp': 'false',
    'sip.ptimeMs': '30',
    'sip.rtpPorts': '4000 - 4100',
    'sip.headers': 'X-A: 1\n\nX-B: 2',
  };
  const options = optionsOf(FIELDS, typed);
  expect(options).toEqual({
    target: 'sip:a@b',
    calls: 3,
    calibrate: false,
    sip: { srtp: false, ptimeMs: 30, rtpPorts: { first: 4000, last: 4100 }, headers: ['X-A: 1', 'X-B: 2'] },
  });
  expect(optionsOf(FIELDS, valuesOf(FIELDS, options))).toEqual(options);
  expect(commandOf('measure', [TARGET, CALLS, ...REPORT], typed)).toBe(
    'turnscope measure sip:a@b --calls 3 --no-calibrate',
  );
});

test.each([
  [{ target: ' ' }, { target: 'Is needed' }],
  [{ calls: '0' }, { calls: 'Must be at least 1' }],
  [{ calls: '1.5' }, { calls: 'Must be a whole number' }],
  [{ playoutMs: '4,5' }, { playoutMs: 'Must be a number' }],
  [{ 'sip.rtpPorts': '5000-4000' }, { 'sip.rtpPorts': 'Must run from a lower port to a higher one' }],
  [{ 'sip.headers': 'X-A: 1\nnonsense' }, { 'sip.headers': 'Must look like "X-Name: value"' }],
])('%j is faulted at its own field', (values, expected) => {
  expect(faults(values)).toEqual(expected);
});

describeWith(['sh'], 'the command for the terminal', () => {
  test('gives a shell back the text that was typed', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'a \'"$`\\;&|*~#!(é') }).map((typed) => `a${typed}a`);
    const names = await fc.sample(text, 50);
    const script = names.map((name) => commandOf('measure', REPORT, { name })).join('\n');
    const printed = execFileSync('sh', ['-c', `turnscope() { printf '%s\\n' "$3"; }\n${script}`], { encoding: 'utf8' });
    expect(printed.split('\n').slice(0, -1)).toEqual(names);
  });
});
