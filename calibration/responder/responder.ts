// The reference responder: an agent with no mind, whose latency is programmed and logged.
import { InputError } from '../../engine/errors.ts';
import { isWebsocketAddress } from '../mock-engine/options.ts';
import { openListener } from './listeners.ts';
import type { ResponderOptions } from './options.ts';
import { faultNamed } from './sip/faults.ts';
import { stageFor } from './stage.ts';
import { takeCall } from './take-call.ts';
import type { Answered, StopTruth } from './truth.ts';

export type ResponderEvent =
  | { readonly type: 'listening'; readonly address: string; readonly caveat?: string }
  | { readonly type: 'stopped'; readonly stop: StopTruth }
  | ({ readonly type: 'truth' } & Answered);

/** Answers calls until the signal aborts. */
export async function respond(
  options: ResponderOptions,
  signal: AbortSignal,
  tell: (event: ResponderEvent) => void,
): Promise<void> {
  if (options.fault) faultNamed(options.fault);
  if (options.fault && !/^sips?:/i.test(options.listen))
    throw new InputError('The faults are of SIP. Listen on sip:HOST:PORT, or leave out --fault.');
  if (isWebsocketAddress(options.listen)) {
    return (await import('../mock-engine/mock-engine.ts')).runMockEngine(options, signal, tell);
  }
  const { listener, sampleRatesHz, aheadMs, caveat } = await openListener(options);
  const calls = new Set<() => Promise<void>>();
  const broken = new AbortController();
  const until = AbortSignal.any([signal, broken.signal]);
  try {
    const stage = await stageFor(options, { sampleRatesHz, aheadMs });
    tell({ type: 'listening', address: listener.address, caveat });
    for (let call = 1; !until.aborted; call++) {
      // A call that rings does not keep the next one waiting.
      await new Promise<void>((taken) => {
        takeCall({ call, listener, stage, signal: until, calls, tell, taken })
          .catch((error) => broken.abort(error))
          .finally(taken);
      });
    }
    broken.signal.throwIfAborted();
  } finally {
    await Promise.all([...calls].map((hangUp) => hangUp()));
    await listener.close();
  }
}
