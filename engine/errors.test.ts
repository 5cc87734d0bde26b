import { readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { homePath } from '../native/home.ts';
import { explain, validated } from './errors.ts';

test('a missing file is explained by its path', () => {
  expect(() => readFileSync('no-such.wav')).toThrow(
    expect.toSatisfy((error) => explain(error) === 'no-such.wav does not exist. Check the path.'),
  );
});

test('the loser of a race for a file is told so in words', async () => {
  const path = homePath('run.json');
  await writeFile(path, 'first');
  const words = await writeFile(path, 'second', { flag: 'wx' }).catch(explain);
  expect(words).toBe(`${path} exists already, and is never overwritten. Choose another place.`);
});

test('a fault of our own is not dressed up as bad input', () => {
  expect(explain(new TypeError('x is undefined'))).toBeUndefined();
});

test('a value that breaks its schema is named by its source and place', () => {
  const schema = z.object({ turns: z.array(z.int()) });
  expect(() => validated(schema, { turns: [1, 'two'] }, 'run.json')).toThrow(/^run\.json: turns\.1: /);
});
