// The GitHub Action's script, run as the runner runs it, and the workflows that the docs show.
import { execFile, execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { generateKey, secretKeyText } from '../engine/report/signing/minisign.ts';
import { hostStalled, scratch } from './support/cli.ts';
import { describeWith } from './support/needs.ts';
import { storedHome } from './support/stored.ts';

const { inputs: declared } = load(readFileSync('action.yml', 'utf8'));
const DEFAULTS = Object.fromEntries(Object.entries(declared).map(([name, input]) => [name, input.default ?? '']));
const stored = storedHome();
const RUN = join(stored, 'runs', 'rtp');

async function action({ policy, ...inputs }, env = {}, cwd = scratch()) {
  if (policy) writeFileSync(join(cwd, 'policy.toml'), policy);
  const {
    code = 0,
    stdout,
    stderr,
  } = await promisify(execFile)(process.execPath, [resolve('scripts/action.js')], {
    cwd,
    env: {
      ...process.env,
      CI: 'true',
      GITHUB_OUTPUT: 'output',
      GITHUB_STEP_SUMMARY: 'summary',
      INPUTS: JSON.stringify({ ...DEFAULTS, policy: policy ? 'policy.toml' : '', ...inputs }),
      ...env,
    },
  }).catch((failure) => failure);
  const read = (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : undefined);
  return { code, log: stdout + stderr, read, cwd };
}

test.concurrent('calls, signs the reports, and passes an agent that keeps its limits', {
  timeout: 240_000,
}, async () => {
  const measure = `--turns 1 --stimulus probe --greeting-wait 200 --no-calibrate --name 'Desk $(id) "2"'`;
  const { code, log, read, cwd } = await action(
    { target: 'reference', measure, cases: '--only bye', policy: '[cases]\nbye = "pass"\n[latency.clean]\np50 = 2000' },
    { TURNSCOPE_SIGNING_KEY: secretKeyText(generateKey()) },
  );
  if (code === 3 && log.includes('host')) throw hostStalled();
  expect([code, read('output')], log).toEqual([0, 'verdict=pass\n']);
  expect(read('summary')).toContain('Desk \\$(id) "2"');
  expect(readdirSync(join(cwd, 'turnscope')).join(' ')).toBe(
    'evidence.zip evidence.zip.minisig junit.xml report.html report.html.minisig runs',
  );
});

test.concurrent('pools the runs of several machines, and fails the build with its reports still written', async () => {
  const cwd = scratch();
  for (const machine of [1, 2]) {
    const copy = join(cwd, 'runs', `runs-${machine}`, 'measure');
    cpSync(RUN, copy, { recursive: true });
    const run = JSON.parse(readFileSync(join(copy, 'run.json')));
    writeFileSync(join(copy, 'run.json'), JSON.stringify({ ...run, id: crypto.randomUUID() }));
  }
  const policy = '[latency.clean]\np50 = 100\n[regression]\nlatency = 50';
  const { code, log, read } = await action({ runs: 'runs', policy, baseline: 'none' }, {}, cwd);
  expect([code, read('output')], log).toEqual([1, 'verdict=fail\n']);
  expect(read('summary')).toContain('2 attempted');
  expect(read('turnscope/junit.xml')).toContain('failures="1"');
  expect([Boolean(read('turnscope/report.html')), read('turnscope/report.html.minisig')]).toEqual([true, undefined]);
});

test.concurrent('takes a bundle as its baseline', async () => {
  const { log } = await action({
    runs: RUN,
    policy: '[regression]\nlatency = 50',
    baseline: join(stored, 'evidence.zip'),
  });
  expect(log).toContain('needs at least 10 turns a side');
});

test.concurrent.each([
  ['nothing to do', {}, /Give a target/],
  ['a baseline that is not there', { target: 'reference', baseline: 'main.zip' }, /baseline does not exist/],
  ['an unknown option', { target: 'reference', measure: '--tunrs 3' }, /unknown option/],
])('with %s, stops before any call', async (_, inputs, message) => {
  const { code, log, cwd } = await action(inputs);
  expect([code, existsSync(join(cwd, 'turnscope'))]).toEqual([2, false]);
  expect(log).toMatch(message);
});

describeWith(['actionlint'], 'actionlint', () => {
  test("accepts the project's workflows, and those in the docs with the Action's own inputs", () => {
    const cwd = scratch();
    for (const path of ['.github', 'action.yml']) cpSync(path, join(cwd, path), { recursive: true });
    mkdirSync(join(cwd, '.git'));
    const shown = [...readFileSync('docs/ci.md', 'utf8').matchAll(/```yaml\n(name:.*?)```/gs)];
    expect(shown).toHaveLength(2);
    for (const [at, [, text]] of shown.entries())
      writeFileSync(join(cwd, '.github/workflows', `${at}.yml`), text.replace(/OWNER\/turnscope@\S+/g, './'));
    expect(`${execFileSync('actionlint', { cwd })}`).toBe('');
  });
});
