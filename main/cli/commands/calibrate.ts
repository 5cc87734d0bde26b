import type { Command } from 'commander';
import { InputError } from '../../../engine/errors.ts';
import { allowYielding } from '../../../native/yielding.ts';
import type { CalibrateOptions } from '../../jobs/calibrate-options.ts';
import { type DeviceFlags, deviceOptionsFrom, withDeviceFlags } from '../device-flags.ts';
import { interruptSignal } from '../interrupt.ts';
import { EXIT, print, printJson } from '../output.ts';
import { type SipFlags, sipOptionsFrom, withSipFlags } from '../sip-flags.ts';
import { StatusLine } from '../status-line.ts';
import { anyCase, number } from '../values.ts';
import { type WebsocketFlags, websocketOptionsFrom, withWebsocketFlags } from '../websocket-flags.ts';

type Flags = CalibrateOptions &
  DeviceFlags &
  SipFlags &
  WebsocketFlags & {
    readonly device?: string;
    readonly echo?: string;
    readonly repeats?: number;
    readonly authorised?: boolean;
    readonly json?: boolean;
  };

async function calibrateRtp({ json, ...options }: Flags): Promise<void> {
  const signal = interruptSignal();
  const { calibrate } = await import('../../jobs/calibrate.ts');
  const { calibrationView } = await import('../views/calibration.ts');
  const status = new StatusLine();
  const calibration = await calibrate(options, {
    signal,
    progress: (event) => event.type === 'swept' && status.show(`Calibrating: ${event.done} of ${event.total} turns`),
  }).finally(() => status.show(''));
  if (json) printJson(calibration);
  else print(calibrationView(calibration));
  if (!calibration.verdict.passed) process.exitCode = EXIT.failed;
}

async function calibrateAny(flags: Flags): Promise<void> {
  const { device: name, echo: target, codec, repeats, authorised, json } = flags;
  const device = deviceOptionsFrom(flags);
  if (name !== undefined && target !== undefined) {
    throw new InputError('Give either --device or --echo. For an echo through an interface, give --echo device:NAME.');
  }
  if (name !== undefined) return (await import('../calibrate-loops.ts')).deviceInTerminal({ name, device }, json);
  if (target !== undefined) {
    const line = { device, sip: sipOptionsFrom(flags), websocket: websocketOptionsFrom(flags).websocket };
    return (await import('../calibrate-loops.ts')).echoInTerminal(
      { target, codec, repeats, authorised, ...line },
      json,
    );
  }
  if (Object.values(device).some((value) => value !== undefined)) {
    throw new InputError('Those options are for an audio interface. Name it with --device.');
  }
  return calibrateRtp(flags);
}

export function calibrateCommand(program: Command): void {
  const command = program
    .command('calibrate')
    .hook('preAction', allowYielding)
    .summary("find this host's own error, against a known truth")
    .description(
      'Calls the reference responder, whose latency is known, and stores the error for the runs that it fits.',
    )
    .option('--concurrency <n>', 'hold for this many calls at once (at least 24 are made)', number)
    .option('--codec <name>', 'pcmu, pcma, g722 or opus (default: pcmu)', anyCase)
    .option('--profile <name>', 'a network profile (default: clean)')
    .option('--websocket', 'calibrate the WebSocket point, against the mock engine (default codec: PCM)')
    .option('--json', 'print the calibration as JSON')
    .optionsGroup('A path that echoes:')
    .option('--echo <target>', 'time the round trip to an echo service, in place of this host')
    .option('--repeats <n>', 'how many markers to send it (default: 5)', number)
    .option('--authorised', 'confirm that you may place test calls to it')
    .optionsGroup('Audio device:')
    .option('--device <name>', 'calibrate an audio interface through a loopback cable, in place of this host');
  withWebsocketFlags(withSipFlags(withDeviceFlags(command), 'caller')).action(calibrateAny);
}
