// The flags of every command that places calls.
import type { Command } from 'commander';
import { PROFILE_NAMES } from '../../engine/network/profiles.ts';
import type { MeasureOptions } from '../jobs/measure-options.ts';
import { type DeviceFlags, deviceOptionsFrom, withDeviceFlags } from './device-flags.ts';
import { type SipFlags, sipOptionsFrom, withSipFlags } from './sip-flags.ts';
import { anyCase, collect, names, number } from './values.ts';
import { type WebsocketFlags, websocketOptionsFrom, withWebsocketFlags } from './websocket-flags.ts';

export interface CallFlags
  extends SipFlags,
    DeviceFlags,
    WebsocketFlags,
    Pick<
      MeasureOptions,
      'calls' | 'concurrency' | 'codec' | 'seed' | 'rate' | 'name' | 'config' | 'out' | 'calibrate' | 'authorised'
    > {
  readonly commandFolder?: string;
  readonly stimulus?: string[];
  readonly profile?: string[];
  readonly patience?: number;
  readonly greetingWait?: number;
  readonly timeout?: number;
  readonly maxCall?: number;
  readonly playout?: number;
  readonly json?: boolean;
}

export const TARGET_HELP =
  'reference, sip:…, sips:…, rtp://HOST:PORT, ws://…, wss://…, device:NAME, command:COMMAND, a saved name or a run file (.toml)';

export function withCallFlags(command: Command): Command {
  command
    .optionsGroup('Calls:')
    .option('--calls <n>', 'how many calls to make (default: 1)', number)
    .option('--concurrency <n>', 'how many at once (default: 1)', number)
    .option('--stimulus <file>', 'a question to ask: a file, a folder or a name (repeatable)', collect)
    .option('--codec <name>', 'pcmu, pcma, g722 or opus (default: offer pcmu and pcma)', anyCase)
    .option('--profile <name>', `${PROFILE_NAMES.join(', ')}; several give a report each (default: clean)`, names)
    .option('--seed <n>', "another draw of the profile's delays and losses (default: 0)", number)
    .option('--greeting-wait <ms>', 'how long a greeting may take to begin (default: 3000)', number)
    .option('--timeout <ms>', 'how long to wait for a reply (default: 10000)', number)
    .option('--patience <ms>', 'how long to listen on after a short reply (default: 8000)', number)
    .option('--max-call <s>', 'the longest call (default: 60 for each turn, and 60 more)', number)
    .option('--rate <n>', 'new calls a second (default: 1 outside this machine)', number)
    .option('--command-folder <folder>', 'where a target that is a command runs (default: here)')
    .option('--authorised', 'confirm that you may place test calls to this target')
    .optionsGroup('Report:')
    .option('--name <text>', 'a name for the agent (default: the target)')
    .option('--config <file>', "the agent's configuration, of which only a hash is kept")
    .option('--playout <ms>', 'depth of the modelled de-jitter buffer (default: 40)', number)
    .option('--no-calibrate', 'skip calibration, and give upper bounds')
    .option('--out <folder>', 'where to keep the run (default: in the library)')
    .option('--json', 'print JSON, one object a line');
  return withDeviceFlags(withWebsocketFlags(withSipFlags(command, 'caller')));
}

export function callOptionsFrom(target: string, flags: CallFlags): MeasureOptions {
  const { calls, concurrency, codec, seed, rate, name, config, out, calibrate, authorised } = flags;
  return {
    ...{ target, calls, concurrency, codec, seed, rate, name, config, out, authorised },
    // The flag can only turn it off, and must otherwise leave a run file its say.
    calibrate: calibrate ? undefined : false,
    ...websocketOptionsFrom(flags),
    sip: sipOptionsFrom(flags),
    device: deviceOptionsFrom(flags),
    commandFolder: flags.commandFolder,
    stimuli: flags.stimulus,
    profiles: flags.profile,
    patienceMs: flags.patience,
    greetingWaitMs: flags.greetingWait,
    timeoutMs: flags.timeout,
    maxCallS: flags.maxCall,
    playoutMs: flags.playout,
  };
}
