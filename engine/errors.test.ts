import { writeFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { homePath } from '../native/home.ts';
import { explain } from './errors.ts';

test('the loser of a race for a file is told so in words', async () => {
  const path = homePath('run.json');
  await writeFile(path, 'first');
  const words = await writeFile(path, 'second', { flag: 'wx' }).catch(explain);
  expect(words).toBe(`${path} exists already, and is never overwritten. Choose another place.`);
});
