import type { CodecName } from '../../audio/codecs.ts';
import { CallError, InputError } from '../../errors.ts';
import { USER_AGENT } from '../../instrument.ts';
import type { Dialer } from '../line.ts';
import { CAPTURE_FORMAT, type CaptureHeader } from './capture.ts';
import { Connection, type Destination } from './connection.ts';
import { WebsocketLine } from './line.ts';
import type { WebsocketOptions } from './options.ts';
import { PROTOCOLS } from './protocols.ts';
import { secretsIn } from './secrets.ts';
import { SocketThread } from './socket-thread.ts';
import type { WireFormat } from './wire-audio.ts';

export const WEBSOCKET_ENDPOINT = {
  line: { kind: 'websocket' },
  point: { reference_point: 'websocket-endpoint' },
} as const;

export function parseWebsocketUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // The text may hold a token, so the message does not repeat it.
  if (!url?.hostname || url.hash || !['ws:', 'wss:'].includes(url.protocol)) {
    throw new InputError('That is not a WebSocket address. Write it as ws://HOST:PORT/PATH or wss://HOST/PATH.');
  }
  return url;
}

export function refuseProfiles(profiles: readonly string[]): void {
  if (profiles.every((profile) => profile === 'clean')) return;
  throw new InputError(
    'Network profiles delay and drop RTP packets, which a WebSocket has none of. Leave --profile out.',
  );
}

/** Checks that the options go together, and says what audio they ask for. */
export function wireFormatFor(codec: CodecName | undefined, options: WebsocketOptions): WireFormat {
  const { protocol = 'realtime', parameters = [] } = options;
  if (parameters.length > 0 && protocol !== 'twilio') throw new InputError('--parameter needs --protocol twilio.');
  return PROTOCOLS[protocol].format(codec, options);
}

export function createWebsocketDialer(
  target: string,
  codec: CodecName | undefined,
  options: WebsocketOptions,
  token?: string,
): Dialer {
  const url = parseWebsocketUrl(target);
  const { protocol: name = 'realtime', tokenHeader } = options;
  const protocol = PROTOCOLS[name];
  const format = wireFormatFor(codec, options);
  if (token && /[^ -~]/.test(token))
    throw new InputError('The token holds a character that no header can carry. Copy it again.');
  if (tokenHeader && !token) throw new InputError('--token-header needs a token in TURNSCOPE_WS_TOKEN.');
  const credentials = { [tokenHeader ?? 'Authorization']: `${tokenHeader ? '' : 'Bearer '}${token}` };
  const rate = format.sampleRateHz as CaptureHeader['sample_rate_hz'];
  const destination: Destination = {
    url: url.href,
    headers: { 'User-Agent': USER_AGENT, ...protocol.headers, ...(token && credentials) },
    secrets: [token ?? '', ...secretsIn(url)],
    protocol,
    header: { format: CAPTURE_FORMAT, protocol: name, codec: format.codec, sample_rate_hz: rate },
  };
  const thread = new SocketThread();
  return {
    sampleRateHz: rate,
    async dial(context, signal) {
      signal.throwIfAborted();
      const connection = new Connection(thread, destination, context);
      const abandon = (): void => void connection.close();
      signal.addEventListener('abort', abandon);
      try {
        await connection.opened();
        const voice = await protocol.open(connection, format, options);
        connection.refuseClosed();
        return new WebsocketLine(connection, voice, format, context);
      } catch (error) {
        await connection.close();
        signal.throwIfAborted();
        throw error instanceof CallError ? new CallError(connection.blank(error.message)) : error;
      } finally {
        signal.removeEventListener('abort', abandon);
      }
    },
    close: () => thread.close(),
  };
}
