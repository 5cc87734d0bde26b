import type { Command } from 'commander';
import type { Statement } from '../../../engine/report/provenance.ts';
import { plain, print, printError, printJson } from '../output.ts';
import { addStatementOptions, runReading } from '../reading.ts';
import { addSourceOptions, type SourceFlags, sourceOptions } from '../source-options.ts';
import { collect, number } from '../values.ts';

interface Flags extends SourceFlags, Statement {
  readonly out: string[];
  readonly sign: boolean;
  readonly audio: boolean;
  readonly call?: number;
  readonly json?: boolean;
}

async function run(paths: string[], flags: Flags): Promise<void> {
  const { out, sign, audio, call, operator, equipment, notes } = flags;
  const { exportReport } = await import('../../jobs/reports/export.ts');
  const { files, key_id, refusals } = await runReading(exportReport, {
    source: { ...sourceOptions(flags), paths },
    files: out,
    sign,
    audio,
    call,
    statement: { operator, equipment, notes },
  });
  for (const { reason } of refusals) printError(reason);
  for (const written of files) {
    const signed = key_id ? `signed by key ${key_id} in ${written.signature}` : 'not signed';
    if (flags.json) printJson({ ...written, key_id });
    else print(plain(`Wrote ${written.file} (${Math.ceil(written.bytes / 1000)} kB), ${signed}`));
  }
}

export function exportCommand(program: Command): void {
  const command = program
    .command('export')
    .summary('write a signed report or evidence bundle')
    .description('Writes a run as files to hand on, each with a signature beside it.')
    .argument('<run...>', 'run folders, captures, recordings, bundles or JSON reports; several are pooled')
    .requiredOption('-o, --out <file>', 'ends in .html .pdf .json .csv .md .wav or .zip; can be repeated', collect)
    .option('--no-audio', 'leave every voice out of an HTML report')
    .option('--call <n>', 'the one call to put in a WAV file (default: all, in turn)', number)
    .option('--json', 'print one JSON object for each file')
    .optionsGroup('Signature:')
    .option('--no-sign', 'write no signature');
  addSourceOptions(addStatementOptions(command).optionsGroup('Analysis:')).action(run);
}
