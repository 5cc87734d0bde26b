import type { Command } from 'commander';
import { EXIT, printError, printJson } from '../output.ts';
import { printBlocks, runReading } from '../reading.ts';
import { addSourceOptions, type SourceFlags, sourceOptions } from '../source-options.ts';

async function run(a: string, b: string, flags: SourceFlags & { readonly json?: boolean }): Promise<void> {
  const { compare } = await import('../../jobs/reports/compare.ts');
  const { comparisonSummary } = await import('../../../engine/report/compare-summary.ts');
  const options = sourceOptions(flags);
  const { comparisons, refusals } = await runReading(compare, {
    a: { ...options, paths: [a] },
    b: { ...options, paths: [b] },
  });
  for (const { reason } of refusals) printError(reason);
  if (flags.json) for (const comparison of comparisons) printJson(comparison);
  else await printBlocks(...comparisons.map(comparisonSummary));
  if (comparisons.some(({ changes }) => changes.length === 0)) process.exitCode = EXIT.failed;
}

export function compareCommand(program: Command): void {
  const command = program
    .command('compare')
    .summary('say whether one run is faster than another')
    .description('Says whether two runs describe the same event, and if so how each clock changed from A to B.')
    .argument('<a>', "a run, a folder of runs, a capture, a recording, a bundle, or any tool's mrl-report/1")
    .argument('<b>', 'the same')
    .option('--json', 'print one JSON object for each network profile');
  addSourceOptions(command.optionsGroup('Analysis of both:')).action(run);
}
