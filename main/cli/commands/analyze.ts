import type { Command } from 'commander';
import { isBundleName } from '../../../engine/report/bundle/name.ts';
import { interruptSignal } from '../interrupt.ts';
import { EXIT, print, printError, printJson, remark } from '../output.ts';
import { addSourceOptions, type SourceFlags, sourceOptions } from '../source-options.ts';

interface Flags extends SourceFlags {
  readonly out?: string;
  readonly json?: boolean;
}

const MOST_REFUSALS_SHOWN = 50;

async function run(paths: string[], flags: Flags): Promise<void> {
  const options = { ...sourceOptions(flags), paths, out: flags.out };
  const [analyze, { analyzeProgress }, { jsonLinesOf, succeeded }] = await Promise.all([
    paths.some(isBundleName)
      ? import('../../jobs/reports/sources.ts').then((job) => job.analyzeBundles)
      : import('../../jobs/analyze.ts').then((job) => job.analyze),
    import('../views/analyze.ts'),
    import('../views/outcome.ts'),
  ]);
  const signal = interruptSignal();
  const progress = analyzeProgress();
  const {
    reports,
    traces = [],
    refusals,
    folder,
  } = await analyze(options, { signal, progress: progress.show }).finally(progress.clear);
  const found = [...reports, ...traces];
  if (flags.json) for (const each of [...reports.flatMap(jsonLinesOf), ...traces]) printJson(each);
  else if (found.length > 0) {
    const { reportView, traceView } = await import('../views/report.ts');
    print([...reports.map(reportView), ...traces.map(traceView)].join('\n\n'));
  }

  for (const { reason } of refusals.slice(0, MOST_REFUSALS_SHOWN)) printError(reason);
  if (refusals.length > MOST_REFUSALS_SHOWN) printError(`${refusals.length - MOST_REFUSALS_SHOWN} more were left out.`);
  if (reports.length > 0 && reports.every(({ results, cases }) => results.n_attempted === 0 && !cases))
    remark(
      'No turn was found: the caller never speaks and then waits. If the sides are the other way round, add --swap.',
    );
  if (signal.aborted) remark('Stopped. Only what was finished is counted.');
  if (folder) remark(`Saved in ${folder}`);
  const measured = succeeded(reports);
  const traced = reports.length === 0 && traces.some(({ ledger }) => ledger.responded > 0);
  if (found.length === 0 && refusals.length > 0) process.exitCode = EXIT.badInput;
  else if (!measured && !traced) process.exitCode = EXIT.failed;
}

export function analyzeCommand(program: Command): void {
  const command = program
    .command('analyze')
    .summary('find the latency in runs, captures, recordings and traces')
    .description('Find the latency in runs, packet captures, recordings and traces.')
    .argument(
      '<paths...>',
      'run folders, bundles, pcap, pcapng, WAV, FLAC, MP3 or Ogg Opus files, traces, or folders of them',
    );
  addSourceOptions(command)
    .option('--out <dir>', 'keep the calls as a run folder, to export, verify or open')
    .option('--json', 'print one JSON object for each report and trace')
    .action(run);
}
