// The terminal's side of calibrating an audio interface, and a path that echoes.
import { interfaceSummary } from '../../calibration/device/summary.ts';
import { echoSummary, markerLine } from '../../calibration/echo/summary.ts';
import type { CalibrateDeviceOptions, EchoOptions } from '../jobs/device-options.ts';
import { interruptSignal } from './interrupt.ts';
import { print, printJson, remark } from './output.ts';
import { StatusLine } from './status-line.ts';
import { terminalText } from './views/document.ts';

export async function deviceInTerminal(options: CalibrateDeviceOptions, json = false): Promise<void> {
  const signal = interruptSignal();
  const { calibrateDevice } = await import('../jobs/devices.ts');
  const status = new StatusLine();
  const calibration = await calibrateDevice(options, {
    signal,
    progress: (event) =>
      event.type === 'opening' && status.show(`Calibrating: ${event.done} of ${event.total} openings`),
  }).finally(() => status.show(''));
  if (json) printJson(calibration);
  else print(terminalText(interfaceSummary(calibration)));
}

export async function echoInTerminal(options: EchoOptions, json = false): Promise<void> {
  const signal = interruptSignal();
  const { echo } = await import('../jobs/echo.ts');
  const path = await echo(options, {
    signal,
    progress: (event) => remark(`  ${markerLine(event)}`),
  });
  if (json) printJson(path);
  else print(terminalText(echoSummary(path)));
}
