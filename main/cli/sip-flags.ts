// The flags for sip: and sips: addresses, at either end of a call.
import { type Command, InvalidArgumentError } from 'commander';
import type { SipOptions } from '../../engine/lines/sip/options.ts';
import { collect, number } from './values.ts';

type SameName = 'user' | 'passwordVariable' | 'callerId' | 'proxy' | 'register' | 'takeCall' | 'srtp' | 'dtmf';

export interface SipFlags extends Pick<SipOptions, SameName | 'publicAddress' | 'stun' | 'rtpPorts'> {
  readonly header?: string[];
  readonly ca?: string;
  readonly certificate?: string;
  readonly ptime?: SipOptions['ptimeMs'];
  readonly ringTimeout?: number;
}

export function portRange(text: string): SipOptions['rtpPorts'] {
  const [, first, last] = /^\s*(\d+)\s*[-–:]\s*(\d+)\s*$/.exec(text) ?? [];
  if (!first) throw new InvalidArgumentError('Give the first port and the last, such as 10000-10100.');
  return { first: Number(first), last: Number(last) };
}

export function withSipFlags(command: Command, end: 'caller' | 'responder'): Command {
  command
    .optionsGroup('SIP (a password goes in TURNSCOPE_SIP_PASSWORD, or the keychain):')
    .option('--user <name>', 'the name to give when asked for a password')
    .option('--password-variable <name>', 'another environment variable that holds the password')
    .option('--proxy <address>', 'an outbound proxy')
    .option('--register', 'register first, at the host of the address');
  if (end === 'caller') {
    command
      .option('--take-call', 'wait for the agent to call: the target is where to listen, or to register')
      .option('--caller-id <id>', 'a number, a name or a SIP address to call from')
      .option('--header <line>', `"X-Name: value", where \${NAME} comes from the environment (repeatable)`, collect)
      .option('--dtmf <keys>', 'keys to press before the first turn; a comma waits a second')
      .option('--ring-timeout <s>', 'how long to wait for an answer (default: 60), or for a call (600)', number);
  }
  return command
    .option('--ca <file>', 'a further certificate to trust, in PEM')
    .option('--certificate <file>', "this end's certificate and key, in PEM")
    .option('--srtp', 'encrypt the audio (default: over TLS)')
    .option('--no-srtp', 'send plain audio, also over TLS')
    .option('--ptime <ms>', 'the packet length: 10, 20, 30, 40 or 60 (default: 20)', number)
    .option('--public-address <ip>', "this machine's address as the far end sees it")
    .option('--stun <host[:port]>', 'a STUN server that tells that address')
    .option('--rtp-ports <first-last>', 'the ports to use for audio (default: 16384-32767)', portRange);
}

export function sipOptionsFrom(flags: SipFlags): SipOptions {
  const { user, passwordVariable, callerId, proxy, register, takeCall, srtp, dtmf } = flags;
  const { publicAddress, stun, rtpPorts } = flags;
  return {
    ...{ user, passwordVariable, callerId, proxy, register, takeCall, srtp, dtmf, publicAddress, stun, rtpPorts },
    headers: flags.header,
    caFile: flags.ca,
    certificateFile: flags.certificate,
    ptimeMs: flags.ptime,
    ringTimeoutS: flags.ringTimeout,
  };
}
