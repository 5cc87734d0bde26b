import type { Command } from 'commander';
import type { ResponderInput } from '../../../calibration/responder/options.ts';
import type { StopTruth, Truth } from '../../../calibration/responder/truth.ts';
import { allowYielding } from '../../../native/yielding.ts';
import { type DeviceFlags, deviceOptionsFrom, withDeviceFlags } from '../device-flags.ts';
import { interruptSignal } from '../interrupt.ts';
import { print, printJson, remark } from '../output.ts';
import { type SipFlags, sipOptionsFrom, withSipFlags } from '../sip-flags.ts';
import { collect, names, number } from '../values.ts';
import { type MockEngineFlags, mockEngineOptionsFrom, withMockEngineFlags } from '../websocket-flags.ts';

type Flags = MockEngineFlags &
  SipFlags &
  DeviceFlags &
  Pick<ResponderInput, 'listen' | 'answer' | 'greeting' | 'silentEvery' | 'dtx' | 'fault' | 'transferLine'> & {
    readonly stopDelay?: ResponderInput['stopDelaysMs'];
    readonly delay?: number[];
    readonly stimulus?: string[];
    readonly filler?: number;
    readonly holding?: number;
    readonly ramp?: number;
    readonly noise?: number;
    readonly json?: boolean;
  };

function inWords({ call, turn, sent_ms, programmed_ms }: Truth): string {
  return `call ${call}, turn ${turn}: answered after ${sent_ms.toFixed(3)} ms (programmed ${programmed_ms} ms)`;
}

function stopInWords({ call, turn, sent_ms, programmed_stop_ms }: StopTruth): string {
  return `call ${call}, turn ${turn}: stopped after ${sent_ms.toFixed(3)} ms (programmed ${programmed_stop_ms} ms)`;
}

export function respondCommand(program: Command): void {
  const command = program
    .command('respond')
    .hook('preAction', allowYielding)
    .summary('run the reference responder, an agent whose latency is known')
    .description('Answers calls after a programmed delay. It prints its address, then the true latency of each turn.')
    .option(
      '--listen <address>',
      'sip:HOST:PORT, rtp://HOST:PORT, ws://HOST:PORT or device:NAME (default: SIP on loopback)',
    )
    .option('--delay <ms>', 'the latency; several, between commas, take turns (default: 457)', (text) =>
      names(text).map(number),
    )
    .option('--stimulus <file>', 'a question to know by its start, so that any delay is exact (repeatable)', collect)
    .option('--answer <kind>', 'answer, short-answer or long-answer')
    .option('--greeting', 'greet when the call is answered')
    .option('--filler <ms>', 'say one word, and pause this long before the answer', number)
    .option('--holding <ms>', 'say a holding line, and pause this long before the answer', number)
    .option('--ramp <ms>', 'fade each reply in', number)
    .option('--noise <dBov>', 'add white noise at this level, such as -55', number)
    .option('--silent-every <n>', 'leave every nth turn unanswered', number)
    .option('--dtx', 'send packets only while speaking')
    .option('--stop-delay <ms>', 'how soon it stops when cut into, or "never"; several take turns', (text) =>
      names(text).map((each) => (each.toLowerCase() === 'never' ? 'never' : number(each))),
    )
    .option('--transfer-line <file>', 'the sound that asks it for a transfer')
    .option('--fault <name>', 'a SIP fault, of those that "cases --list" names')
    .option('--json', 'print the address and each turn as JSON');
  withDeviceFlags(withMockEngineFlags(withSipFlags(command, 'responder'))).action(
    async ({ delay, stopDelay, stimulus, filler, holding, ramp, noise, json, ...rest }: Flags) => {
      const signal = interruptSignal();
      const { respond } = await import('../../jobs/respond.ts');
      const sound = { fillerMs: filler, holdingMs: holding, rampMs: ramp, noiseDbov: noise };
      await respond(
        {
          ...rest,
          ...sound,
          delaysMs: delay,
          stopDelaysMs: stopDelay,
          stimuli: stimulus,
          sip: sipOptionsFrom(rest),
          device: deviceOptionsFrom(rest),
          engine: mockEngineOptionsFrom(rest),
        },
        {
          signal,
          progress(event) {
            if (event.type === 'listening' && event.caveat) remark(event.caveat);
            if (event.type === 'stopped') print(json ? JSON.stringify(event.stop) : stopInWords(event.stop));
            else if (json) printJson(event.type === 'truth' ? event.truth : { address: event.address });
            else print(event.type === 'truth' ? inWords(event.truth) : event.address);
          },
        },
      );
    },
  );
}
