// The terminal's side of the phone bench.
import { benchSummary, pointsSummary, repeatLine, settingsSummary } from '../../calibration/bench/summary.ts';
import { section } from '../../engine/report/document.ts';
import { bench } from '../jobs/bench.ts';
import type { BenchEvent, BenchOptions } from '../jobs/bench-options.ts';
import { interruptSignal } from './interrupt.ts';
import { EXIT, print, printError, printJson, remark } from './output.ts';
import { terminalText } from './views/document.ts';
import { RunProgress } from './views/run-progress.ts';

export async function benchInTerminal(options: BenchOptions, json = false): Promise<void> {
  const conversation = new RunProgress();
  function progress(event: BenchEvent): void {
    if (event.type === 'conversation') conversation.show(event.event);
    else if (event.type === 'remark') remark(event.text);
    else if (json) printJson(event);
    else if (event.type === 'waiting') print(`\n${terminalText(settingsSummary(event))}\n`);
    else if (event.type === 'registered') remark(`Registered: ${event.phone}`);
    else if (event.type === 'connected') remark(`The phone is on the line, in ${event.codec}.`);
    else remark(`  ${repeatLine(event, event.bound)}`);
  }
  const { record, audio, rtp, fault } = await bench(options, { signal: interruptSignal(), progress }).finally(() =>
    conversation.finish(),
  );
  const points = audio || rtp ? pointsSummary(audio?.report, rtp?.report) : [];
  if (json) for (const one of [record, rtp?.report, audio?.report].filter(Boolean)) printJson(one);
  else print(`\n${terminalText([...benchSummary(record), ...section('One conversation at two points', points)])}\n`);
  if (rtp) remark(`The run at the RTP point is in ${rtp.folder}`);
  if (audio) remark(`The run at the audio point is in ${audio.folder}`);
  if (fault === undefined) return;
  printError(fault);
  process.exitCode = EXIT.failed;
}
