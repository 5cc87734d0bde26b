// The reference responder: an agent with no mind, whose latency is programmed and logged.
import { CallError } from '../../engine/errors.ts';
import { type CallRecorder, type Line, type LineContext, type Listener, NO_RECORDER } from '../../engine/lines/line.ts';
import { RunClock } from '../../engine/run-clock.ts';
import { isWebsocketAddress } from '../mock-engine/options.ts';
import { Answerer, type Stage } from './answerer.ts';
import { openListener } from './listeners.ts';
import type { ResponderOptions } from './options.ts';
import type { Answered, Truth } from './truth.ts';
import { loadVoice, type Voice } from './voice.ts';

export type ResponderEvent =
  | { readonly type: 'listening'; readonly address: string; readonly caveat?: string }
  | ({ readonly type: 'truth' } & Answered);

/** A caller that vanished without a goodbye is given up after this long. */
const ABANDONED_MS = 120_000;

/** Answers calls until the signal aborts. */
export async function respond(
  options: ResponderOptions,
  signal: AbortSignal,
  tell: (event: ResponderEvent) => void,
): Promise<void> {
  if (isWebsocketAddress(options.listen)) {
    return (await import('../mock-engine/mock-engine.ts')).runMockEngine(options, signal, tell);
  }
  const { listener, sampleRatesHz, aheadMs, caveat } = await openListener(options);
  const calls = new Set<() => Promise<void>>();
  try {
    const voices = new Map<number, Voice>();
    for (const rate of new Set(sampleRatesHz)) voices.set(rate, await loadVoice(options, rate));
    const { delaysMs, offGridEvery } = options;
    let answers = 0;
    const stage: Stage = {
      options,
      aheadMs,
      clock: new RunClock(),
      voiceAt: (rate) => voices.get(rate) as Voice,
      nextProgramme: () => ({
        delayMs: delaysMs[answers++ % delaysMs.length],
        offGrid: offGridEvery !== undefined && answers % offGridEvery === 0,
      }),
    };
    tell({ type: 'listening', address: listener.address, caveat });
    for (let call = 1; !signal.aborted; call++) {
      await takeCall(listener, stage, signal, calls, (truth) => tell({ type: 'truth', truth: { call, ...truth } }));
    }
  } finally {
    await Promise.all([...calls].map((hangUp) => hangUp()));
    await listener.close();
  }
}

/** Resolves once the next call is answered. The call then goes on by itself, with its hang-up in `calls`. */
async function takeCall(
  listener: Listener,
  stage: Stage,
  signal: AbortSignal,
  calls: Set<() => Promise<void>>,
  tell: (truth: Omit<Truth, 'call'>) => void,
): Promise<void> {
  let connected: { line: Line; answerer: Answerer; abandoned: NodeJS.Timeout } | undefined;
  let callerPort: number | undefined;
  const hangUp = async (): Promise<void> => {
    calls.delete(hangUp);
    clearTimeout(connected?.abandoned);
    connected?.answerer.stop();
    await connected?.line.hangUp();
  };
  // The responder keeps no capture.
  const recorder: CallRecorder = {
    ...NO_RECORDER,
    event(event) {
      if (event.type === 'latched') callerPort = event.source.port;
    },
  };
  const context: LineContext = {
    clock: stage.clock,
    recorder,
    profile: 'clean',
    heard(audio, atNs, firstSample) {
      if (!calls.has(hangUp)) return;
      connected?.abandoned.refresh();
      connected?.answerer.hear(audio, atNs, firstSample);
    },
    ended: () => void hangUp(),
  };
  try {
    const line = await listener.accept(context, signal);
    const answerer = new Answerer(line, stage, (truth) => tell({ ...truth, caller_port: callerPort }));
    connected = { line, answerer, abandoned: setTimeout(hangUp, ABANDONED_MS) };
    calls.add(hangUp);
  } catch (error) {
    if (!signal.aborted && !(error instanceof CallError)) throw error;
  }
}
