import { execFileSync } from 'node:child_process';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { describeWith } from '../test/support/needs.ts';

/** Priority cannot be taken back, so each script has a process of its own. It prints its threads' nice values by name. */
function niceValuesAfter(script) {
  const contents = `
    import { readdirSync, readFileSync } from 'node:fs';
    import { getPriority } from 'node:os';
    import { favourThisThread } from './native/priority.ts';
    import { allowYielding, yieldToLoops } from './native/yielding.ts';
    ${script}
    const name = (id) => readFileSync('/proc/self/task/' + id + '/comm', 'utf8').trim();
    console.log(JSON.stringify(readdirSync('/proc/self/task').map((id) => [name(id), getPriority(Number(id))])));`;
  const options = { bundle: true, write: false, platform: 'node', packages: 'external' };
  const input = buildSync({ stdin: { contents, resolveDir: '.' }, ...options }).outputFiles[0].text;
  const env = { ...process.env, TURNSCOPE_REALTIME: '0' };
  return JSON.parse(execFileSync(process.execPath, { input, env, encoding: 'utf8' }));
}

describeWith({ Linux: process.platform === 'linux' }, 'without real-time priority', () => {
  test('every thread but the loop yields', () => {
    const [[, usual]] = niceValuesAfter('');
    const [loop, ...others] = niceValuesAfter('favourThisThread(); allowYielding(); yieldToLoops();');
    expect(loop).toEqual(['turnscope-loop', usual]);
    expect(new Set(others.map(([, nice]) => nice))).toEqual(new Set([Math.max(10, usual)]));
  });

  test('no thread yields where there is no such loop, or in a process that has not allowed it', () => {
    expect(niceValuesAfter('allowYielding(); yieldToLoops();')).toEqual(niceValuesAfter(''));
    expect(niceValuesAfter('favourThisThread(); yieldToLoops();')).toEqual(niceValuesAfter('favourThisThread();'));
  });
});
