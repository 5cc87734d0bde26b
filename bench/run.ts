// Runs each benchmark in turn, or those named as arguments, and prints one Markdown table. The soak takes half an
// hour, so it runs only when it is named.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { packageFile } from '../native/package-files.ts';
import type { Row } from './row.ts';

const folder = packageFile('.cache', 'bench');
const wanted = process.argv.slice(2);
const names = readdirSync(folder)
  .flatMap((file) => /^(.+)\.bench\.js$/.exec(file)?.[1] ?? [])
  .filter((name) => (wanted.length === 0 ? name !== 'soak' : wanted.includes(name)));

function rowsOf(name: string): Row[] {
  process.stderr.write(`Running ${name}\n`);
  const home = mkdtempSync(join(tmpdir(), 'turnscope-bench-'));
  const { stdout, status } = spawnSync(process.execPath, [join(folder, `${name}.bench.js`)], {
    env: { ...process.env, TURNSCOPE_HOME: home },
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
  });
  rmSync(home, { recursive: true, force: true });
  const rows = stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line) as Row] : []));
  return status === 0
    ? rows
    : [...rows, { measure: name, goal: '', figure: 'did not finish', baseline: '', met: false }];
}

const rows = names.flatMap(rowsOf);
console.log(`${cpus().length} cores (${cpus()[0].model}), ${process.platform}, Node ${process.versions.node}\n`);
console.log('| Measure | Goal | Figure | Baseline | Met |\n|---|---|---|---|---|');
for (const { measure, goal, figure, baseline, met } of rows) {
  console.log(`| ${measure} | ${goal} | ${figure} | ${baseline} | ${met ? 'yes' : '**no**'} |`);
}
process.exitCode = rows.every((row) => row.met) ? 0 : 1;
