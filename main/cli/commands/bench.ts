import type { Command } from 'commander';
import type { BenchOptions } from '../../jobs/bench-options.ts';
import { type DeviceFlags, deviceOptionsFrom, withDeviceFlags } from '../device-flags.ts';
import { portRange, type SipFlags, sipOptionsFrom } from '../sip-flags.ts';
import { anyCase, number } from '../values.ts';

type Flags = DeviceFlags &
  SipFlags &
  Pick<BenchOptions, 'listen' | 'codec' | 'repeats' | 'turns' | 'out'> & {
    readonly call?: boolean;
    readonly json?: boolean;
  };

export function benchCommand(program: Command): void {
  const command = program
    .command('bench')
    .summary("find a phone's own delay")
    .description(
      "Acts as the SIP server and far end of a phone whose audio is wired to an interface, and times the phone's send and receive paths.",
    )
    .argument('<device>', 'the audio interface that the phone is wired to')
    .option('--listen <address>', 'where the phone registers and calls (default: sip:127.0.0.1:5060)')
    .option('--call', 'ring the phone once it has registered, in place of waiting for its call')
    .option('--repeats <n>', 'markers each way (default: 5)', number)
    .option('--turns <n>', 'turns of the conversation that follows, or 0 for none (default: 3)', number)
    .option('--out <folder>', 'a new folder for the result and the two runs')
    .option('--json', 'print the settings, each repeat, the result and the two reports as JSON')
    .optionsGroup('SIP:')
    .option('--user <name>', 'let only this user register, with the password in TURNSCOPE_SIP_PASSWORD')
    .option('--codec <name>', 'pcmu, pcma, g722 or opus (default: any)', anyCase)
    .option('--ptime <ms>', 'the packet length: 10, 20, 30, 40 or 60 (default: 20)', number)
    .option('--certificate <file>', "for TLS: this end's certificate and key, in PEM")
    .option('--srtp', 'encrypt the audio (default: over TLS)')
    .option('--rtp-ports <first-last>', 'the ports to use for audio (default: 16384-32767)', portRange);
  withDeviceFlags(command).action(async (name: string, flags: Flags) => {
    const { listen, call: callPhone, codec, repeats, turns, out, json } = flags;
    const wiring = { name, device: deviceOptionsFrom(flags), sip: sipOptionsFrom(flags) };
    const { benchInTerminal } = await import('../bench.ts');
    await benchInTerminal({ ...wiring, listen, callPhone, codec, repeats, turns, out }, json);
  });
}
