// A connector such as users write: Twilio Media Streams on one side, and the `openai` package on the other.
import { connect } from 'node:net';
import OpenAI from 'openai';
import { OpenAIRealtimeWS } from 'openai/realtime/ws';
import type { WebSocket } from 'ws';
import { hostNow } from '../../native/clock.ts';
import { withServer } from './websocket-server.ts';

export interface Faults {
  readonly uplinkMs: number;
  readonly downlinkMs: number;
  /** Drops each reply's deltas after this many. */
  readonly keepDeltas?: number;
}

/** Timers are a millisecond out, so the end of the wait is spun. */
function after(delayMs: number, act: () => void): void {
  const dueNs = hostNow() + delayMs * 1e6;
  const spin = (): void => void (hostNow() < dueNs ? setImmediate(spin) : act());
  setTimeout(spin, delayMs - 2);
}

/** The package takes any base URL for TLS, which the mock engine has none of. */
export function realtimeClient<Client>(
  create: (props: { model: string; options: object }, client: OpenAI) => Client,
  engineUrl: string,
): Client {
  const { hostname, port } = new URL(engineUrl);
  const options = { createConnection: () => connect(Number(port), hostname) };
  return create({ model: 'mock', options }, new OpenAI({ apiKey: 'none', baseURL: `https://${hostname}:${port}/v1` }));
}

function bridge(
  phone: WebSocket,
  engineUrl: string,
  { uplinkMs, downlinkMs, keepDeltas = Number.POSITIVE_INFINITY }: Faults,
): void {
  const engine = realtimeClient((props, client) => new OpenAIRealtimeWS(props, client), engineUrl);
  const format = { type: 'audio/pcmu' } as const;
  let [streamSid, deltas, ready] = ['', 0, false];
  const toPhone = (body: object): void => {
    const text = JSON.stringify({ ...body, streamSid });
    after(downlinkMs, () => phone.send(text));
  };
  engine.on('session.created', () => {
    engine.send({
      type: 'session.update',
      session: { type: 'realtime', audio: { input: { format }, output: { format } } },
    });
    ready = true;
  });
  engine.on('input_audio_buffer.speech_started', () => {
    deltas = 0;
    toPhone({ event: 'clear' });
  });
  engine.on('response.output_audio.delta', ({ delta }) => {
    if (++deltas <= keepDeltas) toPhone({ event: 'media', media: { payload: delta } });
  });
  engine.on('error', () => phone.close());
  phone.on('close', () => engine.close());
  phone.on('message', (data) => {
    const { event, media, start } = JSON.parse(String(data));
    if (event === 'start') streamSid = start.streamSid;
    if (event !== 'media' || !ready) return;
    after(uplinkMs, () => engine.send({ type: 'input_audio_buffer.append', audio: media.payload }));
  });
}

/** `body` gets the connector's address, and the one at which it will look for an engine. */
export async function withConnector<Result>(
  faults: Faults,
  body: (url: string, engineUrl: string) => Promise<Result>,
): Promise<Result> {
  const engineUrl = await withServer(
    () => {},
    async (free) => free,
  );
  return withServer(
    (phone) => bridge(phone, engineUrl, faults),
    (url) => body(url, engineUrl),
  );
}
