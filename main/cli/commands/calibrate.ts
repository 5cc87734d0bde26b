import type { Command } from 'commander';
import type { CalibrateOptions } from '../../jobs/calibrate-options.ts';
import { interruptSignal } from '../interrupt.ts';
import { EXIT, print, printJson } from '../output.ts';
import { StatusLine } from '../status-line.ts';
import { number } from '../values.ts';

type Flags = CalibrateOptions & { readonly json?: boolean };

async function calibrateRtp({ json, ...options }: Flags): Promise<void> {
  const signal = interruptSignal();
  const { calibrate } = await import('../../jobs/calibrate.ts');
  const { calibrationView } = await import('../views/calibration.ts');
  const status = new StatusLine();
  const calibration = await calibrate(options, {
    signal,
    progress: ({ done, total }) => status.show(`Calibrating: ${done} of ${total} turns`),
  }).finally(() => status.show(''));
  if (json) printJson(calibration);
  else print(calibrationView(calibration));
  if (!calibration.verdict.passed) process.exitCode = EXIT.failed;
}

export function calibrateCommand(program: Command): void {
  program
    .command('calibrate')
    .summary("find this host's own error, against a known truth")
    .description(
      'Calls the reference responder, whose latency is known, and stores the error for the runs that it fits.',
    )
    .option('--concurrency <n>', 'hold for this many calls at once (at least 24 are made)', number)
    .option('--codec <name>', 'pcmu, pcma, g722 or opus (default: pcmu)')
    .option('--profile <name>', 'a network profile (default: clean)')
    .option('--websocket', 'calibrate the WebSocket point, against the mock engine (default codec: PCM)')
    .option('--json', 'print the calibration as JSON')
    .action(calibrateRtp);
}
