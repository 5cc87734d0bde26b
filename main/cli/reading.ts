// What export, verify, compare and check share: progress while runs are read, and a Ctrl-C that leaves nothing behind.
import type { Command } from 'commander';
import type { Block } from '../../engine/report/document.ts';
import type { AnalyzeEvent } from '../jobs/analyze-options.ts';
import type { Job } from '../jobs/job.ts';
import { interruptSignal } from './interrupt.ts';
import { print, remark } from './output.ts';

const EXIT_INTERRUPTED = 130;

export async function runReading<Options, Result>(
  job: Job<Options, AnalyzeEvent, Result>,
  options: Options,
): Promise<Result> {
  const signal = interruptSignal();
  const { show, clear } = (await import('./views/analyze.ts')).analyzeProgress();
  try {
    return await job(options, { signal, progress: show }).finally(clear);
  } catch (error) {
    if (!signal.aborted) throw error;
    remark('Stopped.');
    return process.exit(EXIT_INTERRUPTED);
  }
}

export async function printBlocks(...documents: readonly (readonly Block[])[]): Promise<void> {
  print(documents.map((await import('./views/document.ts')).terminalText).join('\n\n'));
}

export function addStatementOptions(command: Command): Command {
  return command
    .option('--operator <name>', 'who measured')
    .option('--equipment <text>', 'with what')
    .option('--notes <text>', 'anything else that a reader should know');
}
