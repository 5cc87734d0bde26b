// The flags for ws:// targets, and for the mock engine.
import type { Command } from 'commander';
import type { ResponderInput } from '../../calibration/responder/options.ts';
import type { WebsocketOptions } from '../../engine/lines/websocket/options.ts';
import type { MeasureOptions } from '../jobs/measure-options.ts';
import { collect, number } from './values.ts';

export interface WebsocketFlags extends Pick<WebsocketOptions, 'protocol' | 'tokenHeader'> {
  readonly pcmRate?: WebsocketOptions['sampleRateHz'];
  readonly parameter?: string[];
  readonly mockEngine?: string;
}

export function withWebsocketFlags(command: Command): Command {
  return command
    .optionsGroup('WebSocket (a token goes in TURNSCOPE_WS_TOKEN):')
    .option('--protocol <name>', 'realtime, realtime-beta, twilio or pcm (default: realtime)')
    .option('--pcm-rate <hz>', 'the rate of PCM audio (default: 24000 for realtime, 16000 for pcm)', number)
    .option('--token-header <name>', "the token's header (default: Authorization, as a bearer)")
    .option('--parameter <name=value>', 'a custom parameter of a Twilio stream (repeatable)', collect)
    .option('--mock-engine <ws://host:port>', 'run the mock engine there, behind the connector that is the target');
}

export function websocketOptionsFrom(flags: WebsocketFlags): Pick<MeasureOptions, 'websocket' | 'mockEngine'> {
  const { protocol, tokenHeader, pcmRate, parameter, mockEngine } = flags;
  return { websocket: { protocol, tokenHeader, sampleRateHz: pcmRate, parameters: parameter }, mockEngine };
}

export interface MockEngineFlags {
  readonly endpointing?: number;
  readonly leadingSilence?: number;
  readonly burst?: boolean;
  readonly mute?: boolean;
}

export function withMockEngineFlags(command: Command): Command {
  return command
    .optionsGroup('The mock engine (--listen ws://…, where the delay is 1500 by default):')
    .option('--endpointing <ms>', 'the silence that ends a turn (default: 2/3 of the delay, at most 1000)', number)
    .option('--leading-silence <ms>', "silence at the start of each reply's audio, on top of the delay", number)
    .option('--burst', 'send each reply all at once')
    .option('--mute', 'send silence in place of each reply');
}

export function mockEngineOptionsFrom(flags: MockEngineFlags): ResponderInput['engine'] {
  const { endpointing, leadingSilence, burst, mute } = flags;
  return { silenceMs: endpointing, leadingSilenceMs: leadingSilence, burst, mute };
}
