// A server for the OpenAI Realtime protocol with no model in it. Its latency is programmed, and logged.
import { InputError } from '../../engine/errors.ts';
import { parseWebsocketUrl } from '../../engine/lines/websocket/dialer.ts';
import { realtime } from '../../engine/lines/websocket/protocols/realtime.ts';
import { SocketThread } from '../../engine/lines/websocket/socket-thread.ts';
import { encode } from '../../engine/lines/websocket/wire-audio.ts';
import { bareHost } from '../../engine/network/host-address.ts';
import { RunClock } from '../../engine/run-clock.ts';
import type { ResponderOptions } from '../responder/options.ts';
import type { ResponderEvent } from '../responder/responder.ts';
import { loadVoice, type Voice } from '../responder/voice.ts';
import { Outlet } from './outlet.ts';
import { type Client, type Engine, MockSession } from './session.ts';
import { SAMPLE_RATES_HZ } from './settings.ts';

function checkOptions({ listen, delaysMs, dtx, noiseDbov, stopDelaysMs }: ResponderOptions): URL {
  const url = parseWebsocketUrl(listen);
  if (url.protocol !== 'ws:') throw new InputError('The mock engine has no TLS. Listen on ws://HOST:PORT.');
  if (delaysMs.some((ms) => ms < 0))
    throw new InputError('The mock engine waits for silence, so --delay cannot be negative.');
  if (stopDelaysMs)
    throw new InputError('The mock engine stops as soon as the caller speaks, so it takes no --stop-delay.');
  if (dtx || noiseDbov !== undefined) {
    throw new InputError('The mock engine sends audio only while it speaks, so it takes no --dtx or --noise.');
  }
  return url;
}

function serve(engine: Engine, thread: SocketThread, id: number, client: Client): void {
  const outlet = new Outlet(thread, id, engine.clock);
  const session = new MockSession(engine, outlet, client);
  thread.follow((event) => {
    if (event.type === 'received') session.receive(realtime.read(event.message), engine.clock.fromHost(event.atNs));
    else if (event.type === 'sent') outlet.sent(event.tag ?? 0, engine.clock.fromHost(event.atNs));
    else if (event.type === 'closed') session.stop();
  }, id);
}

/** Serves until the signal aborts. */
export async function runMockEngine(
  options: ResponderOptions,
  signal: AbortSignal,
  tell: (event: ResponderEvent) => void,
): Promise<void> {
  const url = checkOptions(options);
  const voices = new Map<number, Voice>();
  for (const rate of SAMPLE_RATES_HZ) voices.set(rate, await loadVoice(options, rate));
  // Each law builds its table on first use, which must not hold up a first answer.
  for (const codec of ['PCMU', 'PCMA'] as const) encode({ codec, sampleRateHz: 8000 }, new Int16Array(0));
  let [calls, answers] = [0, 0];
  const engine: Engine = {
    options,
    clock: new RunClock(),
    voiceAt: (rate) => voices.get(rate) as Voice,
    nextDelayMs: () => options.delaysMs[answers++ % options.delaysMs.length],
    tell: (answered) => tell({ type: 'truth', ...answered }),
  };
  const thread = new SocketThread();
  await new Promise<void>((resolve, reject) => {
    const id = thread.follow((event) => {
      if (event.type === 'listening') tell({ type: 'listening', address: `ws://${url.hostname}:${event.port}` });
      else if (event.type === 'accepted')
        serve(engine, thread, event.socket, {
          call: ++calls,
          dialect: event.beta ? 'beta' : 'ga',
          port: event.callerPort,
        });
      else if (event.type === 'closed') {
        reject(new InputError(`Cannot listen on ${url.host} (${event.fault}). Choose another address or port.`));
      }
    });
    // A URL leaves out port 80, so a bare host and that port cannot be told apart by it.
    const port = Number(url.port || (/:80\b/.test(options.listen) ? 80 : 0));
    thread.command({ type: 'listen', id, host: bareHost(url.hostname), port });
    if (signal.aborted) resolve();
    signal.addEventListener('abort', () => resolve());
  }).finally(() => thread.close());
}
