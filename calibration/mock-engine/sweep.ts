// Calibrates the WebSocket point against the mock engine.
import { createWebsocketDialer, WEBSOCKET_ENDPOINT } from '../../engine/lines/websocket/dialer.ts';
import { SocketThread } from '../../engine/lines/websocket/socket-thread.ts';
import type { WireFormat } from '../../engine/lines/websocket/wire-audio.ts';
import type { Calibration, Conditions } from '../record.ts';
import { runSweep, type SweepControl } from '../sweep.ts';

export interface WebsocketSweep {
  readonly codec: WireFormat['codec'];
  readonly concurrency: number;
  readonly protocol?: 'realtime' | 'realtime-beta';
}

const FEWEST_CALLS = 14;

export async function websocketConditions({ codec, concurrency }: WebsocketSweep): Promise<Conditions> {
  const thread = new SocketThread();
  const { realtime, kernelStamps } = await thread.mode.finally(() => thread.close());
  return {
    reference_point: 'websocket-endpoint',
    codec: codec === 'L16' ? 'PCM' : 'G.711',
    profile: 'clean',
    concurrency,
    loop: `socket thread ${realtime ? 'with' : 'without'} real-time priority${kernelStamps ? ', kernel stamps' : ''}`,
  };
}

/** The other protocols differ only in what is done after a stamp is taken, so the Realtime one stands for all. */
export async function sweepWebsocket(wanted: WebsocketSweep, control: SweepControl): Promise<Calibration> {
  const { codec, protocol } = wanted;
  const plan = {
    conditions: await websocketConditions({ codec, concurrency: Math.max(FEWEST_CALLS, wanted.concurrency) }),
    against: 'the mock engine, over a WebSocket on loopback',
    responder: { listen: 'ws://127.0.0.1:0' },
    endpoint: WEBSOCKET_ENDPOINT,
    dialer: (target: string) => createWebsocketDialer(target, codec === 'L16' ? undefined : 'pcmu', { protocol }),
  };
  return runSweep(plan, control);
}
