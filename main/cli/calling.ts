// The terminal's side of every command that places calls.
import { createInterface } from 'node:readline/promises';
import { InputError } from '../../engine/errors.ts';
import type { RunEvent } from '../jobs/call-events.ts';
import type { Job } from '../jobs/job.ts';
import { hostsToConfirm, type MeasureResult, measure } from '../jobs/measure.ts';
import type { MeasureOptions } from '../jobs/measure-options.ts';
import { withSaved } from '../library/targets.ts';
import { interruptSignal } from './interrupt.ts';
import { EXIT, plain, print, printError, printJson, remark } from './output.ts';
import { reportView } from './views/report.ts';
import { RunProgress } from './views/run-progress.ts';

/** A script is not asked: the job then refuses, and names the flag. */
async function confirmed(options: MeasureOptions): Promise<boolean> {
  if (options.authorised || !process.stdin.isTTY || !process.stderr.isTTY) return options.authorised === true;
  const hosts = await hostsToConfirm(options);
  if (hosts.length === 0) return false;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const question = `Calls to ${hosts.join(' and ')} leave this machine, and may cost money.\nAre you authorised to place test calls there? [y/N] `;
  const answer = await terminal.question(plain(question)).catch(() => '');
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) throw new InputError('No call was made, as it was not confirmed.');
  return true;
}

export async function callWithProgress<Options extends MeasureOptions, Result>(
  job: Job<Options, RunEvent, Result>,
  given: Options,
): Promise<Result> {
  const options = await withSaved(given);
  const authorised = await confirmed(options);
  const view = new RunProgress();
  return job({ ...options, authorised }, { signal: interruptSignal(), progress: view.show }).finally(() =>
    view.finish(),
  );
}

/** Says where the run is, and what cut it short. */
export function closeRun({ folder, fault }: MeasureResult): void {
  remark(`\nThe run is in ${folder}`);
  if (fault === undefined) return;
  printError(fault);
  process.exitCode = EXIT.badInput;
}

export async function measureInTerminal(options: MeasureOptions, json = false): Promise<void> {
  const result = await callWithProgress(measure, options);
  for (const report of result.reports) {
    if (json) printJson(report);
    else print(`\n${reportView(report)}`);
  }
  if (!result.reports.some(({ results }) => results.n_reported > 0)) process.exitCode = EXIT.failed;
  closeRun(result);
}
