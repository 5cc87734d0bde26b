// What the GitHub Action runs: the calls, the reports and the check. action.yml describes its inputs.
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';

const CLI = join(import.meta.dirname, '../dist/turnscope.js');
const VERDICTS = { 0: 'pass', 1: 'fail', 3: 'inconclusive' };
const BAD_INPUT = 2;

const inputs = JSON.parse(process.env.INPUTS);
const input = (name) => (inputs[name] ?? '').trim();
const lines = (name) => input(name).match(/\S.*\S|\S/g) ?? [];
const out = input('out');

/** Splits at spaces outside quotes, and expands nothing. */
function words(text) {
  const found = text.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return found.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** The far end's words reach the log, where the runner would take a line that starts with :: for a command. */
function turnscope(...args) {
  const token = randomUUID();
  console.log(`::stop-commands::${token}`);
  const { status } = spawnSync(process.execPath, [CLI, ...args], { stdio: 'inherit' });
  console.log(`::${token}::`);
  return status ?? BAD_INPUT;
}

function fail(message, status = BAD_INPUT) {
  console.log(`::error title=Turnscope::${message}`);
  process.exit(status);
}

/** A run in which the agent failed is still evidence, and the policy has the last word on it. */
function call(command) {
  const folder = join(out, 'runs', command);
  const options = input(command) === 'true' ? [] : words(input(command));
  if (input('authorised') === 'true') options.push('--authorised');
  const status = turnscope(command, ...options, '--out', folder, '--', input('target'));
  if (status === BAD_INPUT || !existsSync(folder)) fail(`turnscope ${command} made no run. The log says why.`, status);
  return { folder, status };
}

function exportReports(runs) {
  const signing = process.env.TURNSCOPE_SIGNING_KEY ? [] : ['--no-sign'];
  if (signing.length > 0) console.log('The reports are not signed, since TURNSCOPE_SIGNING_KEY is not set.');
  const files = ['report.html', 'evidence.zip'].flatMap((name) => ['--out', join(out, name)]);
  return turnscope('export', ...files, ...signing, '--', ...runs);
}

function check(runs) {
  const baseline =
    input('baseline') === 'none' ? ['--no-baseline'] : lines('baseline').map((run) => `--baseline=${run}`);
  const outputs = ['--junit', join(out, 'junit.xml'), '--markdown', process.env.GITHUB_STEP_SUMMARY];
  const status = turnscope('check', '--policy', input('policy'), ...baseline, ...outputs, '--', ...runs);
  if (status in VERDICTS) appendFileSync(process.env.GITHUB_OUTPUT, `verdict=${VERDICTS[status]}\n`);
  return status;
}

const commands = ['measure', 'cases', 'barge-in'].filter((name) => input('target') && !/^(false|)$/.test(input(name)));
if (commands.length + lines('runs').length === 0) fail('Give a target to call, or runs to check.');
// Calls cost money, so a mistyped path stops the job before them.
for (const name of ['policy', 'baseline', 'runs']) {
  const isMissing = lines(name).some((path) => !existsSync(path) && !(name === 'baseline' && path === 'none'));
  if (isMissing) fail(`The path given as ${name} does not exist. Check it out or download it first.`);
}

const made = commands.map(call);
const runs = [...made.map(({ folder }) => folder), ...lines('runs')];
const exported = exportReports(runs);
const status = input('policy') ? check(runs) : Math.max(0, ...made.map((run) => run.status));
if (status === 3) fail('The check cannot tell. The job summary says why.', status);
if (status !== 0) fail(status === 1 ? 'The agent failed. The log says where.' : 'The check did not run.', status);
if (exported !== 0) fail('The reports could not be written. The log says why.', exported);
