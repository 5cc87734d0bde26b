// A connector such as users write: Twilio Media Streams on one side, and the `openai` package on the other.
// Its delays run from a message's stamp at the socket to the next write, so its own handling is inside them.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import OpenAI from 'openai';
import { OpenAIRealtimeWS } from 'openai/realtime/ws';
import { serveWires, type Wire } from '../../engine/lines/websocket/wire.ts';
import { hostNow } from '../../native/clock.ts';
import { StampedStream } from '../../native/tcp/stamped-stream.ts';
import { withServer } from './websocket-server.ts';

export interface Faults {
  readonly uplinkMs: number;
  readonly downlinkMs: number;
  /** Drops each reply's deltas after this many. */
  readonly keepDeltas?: number;
}

/** The most by which a busy host made the connector miss its delay, in each direction. */
export type Lateness = Record<'uplink' | 'downlink', number>;

/** Timers are a millisecond or two out, so the stream spins for the end of the wait. */
const SPUN_MS = 2;

/** Passes messages on in order, each `delayMs` after it came. */
function delayLine(from: StampedStream, to: StampedStream, delayMs: number, late: (ms: number) => void) {
  let last = Promise.resolve();
  return (send: () => void): void => {
    const dueNs = from.arrivedNs + delayMs * 1e6;
    last = last.then(async () => {
      const sleepMs = (dueNs - hostNow()) / 1e6 - SPUN_MS;
      if (sleepMs >= 1) await new Promise((resolve) => setTimeout(resolve, sleepMs));
      to.holdUntilNs = dueNs;
      send();
      late((to.writtenNs - dueNs) / 1e6);
    });
  };
}

/** The package takes any base URL for TLS, which the mock engine has none of. */
export function realtimeClient<Client>(
  create: (props: { model: string; options: object }, client: OpenAI) => Client,
  engineUrl: string,
): { client: Client; stream: StampedStream } {
  const { hostname, port } = new URL(engineUrl);
  const stream = StampedStream.connect(hostname, Number(port));
  const openai = new OpenAI({ apiKey: 'none', baseURL: `https://${hostname}:${port}/v1` });
  return { client: create({ model: 'mock', options: { createConnection: () => stream } }, openai), stream };
}

function bridge(
  { socket: phone, stream: phoneStream }: Wire,
  engineUrl: string,
  faults: Faults,
  lateMs: Lateness,
): void {
  const { uplinkMs, downlinkMs, keepDeltas = Number.POSITIVE_INFINITY } = faults;
  const { client: engine, stream } = realtimeClient((props, client) => new OpenAIRealtimeWS(props, client), engineUrl);
  const late = (direction: keyof Lateness) => (ms: number) => {
    lateMs[direction] = Math.max(lateMs[direction], ms);
  };
  const up = delayLine(phoneStream, stream, uplinkMs, late('uplink'));
  const down = delayLine(stream, phoneStream, downlinkMs, late('downlink'));
  const format = { type: 'audio/pcmu' } as const;
  let [streamSid, deltas, ready] = ['', 0, false];
  const toPhone = (body: object): void => down(() => phone.send(JSON.stringify({ ...body, streamSid })));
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
    if (event === 'media' && ready) up(() => engine.send({ type: 'input_audio_buffer.append', audio: media.payload }));
  });
}

/** `body` gets the connector's address, and the one at which it will look for an engine. */
export async function withConnector<Result>(
  faults: Faults,
  body: (url: string, engineUrl: string) => Promise<Result>,
): Promise<Result & { lateMs: Lateness }> {
  const engineUrl = await withServer(
    () => {},
    async (free) => free,
  );
  const lateMs = { uplink: 0, downlink: 0 };
  const server = serveWires((phone) => bridge(phone, engineUrl, faults, lateMs)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  try {
    return { ...(await body(`ws://127.0.0.1:${(server.address() as AddressInfo).port}`, engineUrl)), lateMs };
  } finally {
    server.close();
  }
}
