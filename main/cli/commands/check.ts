import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Command } from 'commander';
import { EXIT, printJson } from '../output.ts';
import { printBlocks, runReading } from '../reading.ts';
import { addSourceOptions, type SourceFlags, sourceOptions } from '../source-options.ts';

interface Flags extends SourceFlags {
  readonly policy: string;
  readonly baseline?: string[] | false;
  readonly markdown?: string;
  readonly junit?: string;
  readonly json?: boolean;
}

const EXITS = { pass: EXIT.done, fail: EXIT.failed, inconclusive: EXIT.cannotTell };

async function run(paths: string[], flags: Flags): Promise<void> {
  const { check } = await import('../../jobs/reports/check.ts');
  const { checkJunit, checkSummary } = await import('../../../engine/report/check/summary.ts');
  const { markdown } = await import('../../../engine/report/markdown.ts');
  const options = sourceOptions(flags);
  const result = await runReading(check, {
    source: { ...options, paths },
    policy: flags.policy,
    // A trace is of this run's calls. A baseline keeps its own.
    baseline: flags.baseline && { ...options, joins: [], paths: flags.baseline },
  });
  if (flags.json) printJson(result);
  else await printBlocks(checkSummary(result));
  for (const file of [flags.markdown, flags.junit]) if (file) mkdirSync(dirname(file), { recursive: true });
  if (flags.markdown) appendFileSync(flags.markdown, `${markdown(checkSummary(result))}\n`);
  if (flags.junit) writeFileSync(flags.junit, checkJunit(result));
  process.exitCode = EXITS[result.verdict];
}

export function checkCommand(program: Command): void {
  const command = program
    .command('check')
    .summary('hold a run to the limits of a policy, for CI')
    .description('Holds a run to a policy. Exits 0 if it passes, 1 if it fails, and 3 if that cannot be told.')
    .argument('<run...>', 'run folders, bundles or JSON reports; several are pooled')
    .requiredOption('--policy <file>', 'the limits, in TOML')
    .option(
      '--baseline <run>',
      'what [regression] compares with; can be repeated',
      (path, earlier: Flags['baseline']) => [...(earlier || []), path],
    )
    .option('--no-baseline', 'leave [regression] out, while there is no baseline yet')
    .option('--markdown <file>', 'add the result to a Markdown file, such as a job summary')
    .option('--junit <file>', 'write the result as JUnit XML')
    .option('--json', 'print one JSON object');
  addSourceOptions(command.optionsGroup('Analysis:')).action(run);
}
