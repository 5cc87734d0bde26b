import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { RecordSplitter } from './records.ts';

function split(chunks) {
  const records = [];
  const splitter = new RecordSplitter('log', (record) => records.push(record));
  for (const chunk of chunks) splitter.write(chunk);
  splitter.end();
  return { records, damaged: splitter.damaged };
}

test('damaged text gives the same records wherever its chunks end', async () => {
  const record = { type: 'eou_metrics', said: 'déjà 😀' };
  const forms = [JSON.stringify(record), JSON.stringify([record], null, 2), `agent | ${JSON.stringify(record)}`];
  const piece = fc.constantFrom(...forms, ...'{}[]",\r\n \ufeff', '\r\n', '\n', 'NaN', '\x1b[31m', 'INFO ready\n');
  const place = fc.noBias(fc.nat(1e6));
  const edits = fc.array(fc.tuple(place, fc.integer({ min: 1, max: 255 })), { maxLength: 3 });
  const check = (pieces, changes, places) => {
    const bytes = Buffer.from(pieces.join(''));
    for (const [at, value] of changes) bytes[at % bytes.length] = value;
    const cuts = [...new Set([0, ...places.map((at) => at % bytes.length)])].sort((one, other) => one - other);
    expect(split(cuts.map((at, index) => bytes.subarray(at, cuts[index + 1])))).toEqual(split([bytes]));
  };
  const pieces = fc.array(piece, { minLength: 1, maxLength: 30, size: 'max' });
  await fc.assert(fc.property(pieces, edits, fc.array(place, { maxLength: 40, size: 'max' }), check), { numRuns: 500 });
});

test.for([
  ['line', 'INFO ', 'x'],
  ['JSON value', '[\n', `${' '.repeat(1023)}\n`],
])('a %s that never ends is refused at the limit', ([, start, filling]) => {
  const megabyte = Buffer.alloc(2 ** 20, filling);
  expect(() => split([Buffer.from(start), ...Array(129).fill(megabyte)])).toThrow(/log: line 1 .* over 128 MB/);
});
