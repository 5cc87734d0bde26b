// The library, as a program that depends on it would use it.
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { hostStalled, scratch } from './support/cli.ts';

async function printedBy(program) {
  const cwd = scratch();
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(resolve('.'), join(cwd, 'node_modules', 'turnscope'), 'junction');
  writeFileSync(join(cwd, 'program.mjs'), program);
  return (await promisify(execFile)(process.execPath, ['program.mjs'], { cwd })).stdout;
}

test.concurrent("the docs' example measures, judges again, and lets the program end", async () => {
  const [, example] = /```js\n(.*?)```/s.exec(readFileSync('docs/library.md', 'utf8'));
  const printed = await printedBy(example.replace('turns: 2', "turns: 1, stimuli: ['probe'], calibrate: false"));
  if (printed.startsWith('null')) throw hostStalled();
  const [heardMs, deeperMs] = printed.split('\n').map(Number.parseFloat);
  expect(printed).toContain('(upper-bound), from 1 of 1 turns');
  expect(deeperMs - heardMs).toBeCloseTo(60, 2);
});

test.concurrent('bad options reject with words for the user, and an abort resolves', async () => {
  const printed = await printedBy(`
    import { explain, measure } from 'turnscope';
    console.log(await measure({ target: 'reference', turns: 0 }).catch(explain));
    const stop = new AbortController();
    const progress = ({ type }) => type === 'turn' && stop.abort();
    const options = { target: 'reference', turns: 50, stimuli: ['probe'], calibrate: false };
    console.log((await measure(options, { signal: stop.signal, progress })).reports[0].results.n_attempted < 50);`);
  expect(printed).toMatch(/turns.*\ntrue\n$/);
});
