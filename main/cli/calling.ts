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
import { jsonLinesOf, succeeded } from './views/outcome.ts';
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

/** Runs a job that places calls, with its progress, its reports, and where the run is kept. */
export async function callInTerminal<Options extends MeasureOptions>(
  job: Job<Options, RunEvent, MeasureResult>,
  given: Options,
  json = false,
): Promise<void> {
  const options = await withSaved(given);
  const authorised = await confirmed(options);
  const view = new RunProgress();
  const control = { signal: interruptSignal(), progress: view.show };
  const { reports, folder, fault } = await job({ ...options, authorised }, control).finally(() => view.finish());
  for (const report of reports) {
    if (json) jsonLinesOf(report).forEach(printJson);
    else print(`\n${reportView(report)}`);
  }
  if (!succeeded(reports)) process.exitCode = EXIT.failed;
  remark(`\nThe run is in ${folder}`);
  if (fault === undefined) return;
  printError(fault);
  process.exitCode = EXIT.badInput;
}

export function measureInTerminal(options: MeasureOptions, json = false): Promise<void> {
  return callInTerminal(measure, options, json);
}
