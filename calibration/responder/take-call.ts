import { CallError } from '../../engine/errors.ts';
import { type CallRecorder, type Line, type LineContext, type Listener, NO_RECORDER } from '../../engine/lines/line.ts';
import type { SipListener } from '../../engine/lines/sip/listener.ts';
import { Answerer, type Log, type Stage } from './answerer.ts';
import type { ResponderEvent } from './responder.ts';
import { SipAgent } from './sip/agent.ts';

/** A caller that vanished without a goodbye is given up after this long. */
const ABANDONED_MS = 120_000;

interface NextCall {
  readonly call: number;
  /** Only one for SIP takes the third argument of `accept`. */
  readonly listener: { accept(...given: Parameters<SipListener['accept']>): ReturnType<Listener['accept']> };
  readonly stage: Stage;
  readonly signal: AbortSignal;
  /** The hang-ups of the calls under way. */
  readonly calls: Set<() => Promise<void>>;
  tell(event: ResponderEvent): void;
  /** A SIP call has come, which may ring for a while. */
  taken(): void;
}

/** Resolves once the next call is answered. The call then goes on by itself. */
export async function takeCall({ call, listener, stage, signal, calls, tell, taken }: NextCall): Promise<void> {
  let connected: { line: Line; answerer: Answerer; abandoned: NodeJS.Timeout } | undefined;
  let sip: SipAgent | undefined;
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
    packet: (packet) => sip?.saw(packet),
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
  const log: Log = {
    answered: (truth) => tell({ type: 'truth', truth: { call, ...truth, caller_port: callerPort } }),
    stopped: (stop) => tell({ type: 'stopped', stop: { call, ...stop, caller_port: callerPort } }),
  };
  try {
    const line = await listener.accept(context, signal, (invite) => {
      taken();
      sip = new SipAgent(invite, stage.options);
      return sip.behaviour;
    });
    const answerer = new Answerer(line, stage, log, sip);
    connected = { line, answerer, abandoned: setTimeout(hangUp, ABANDONED_MS) };
    calls.add(hangUp);
    sip?.answered(() => answerer.acknowledge(), hangUp);
  } catch (error) {
    if (!signal.aborted && !(error instanceof CallError)) throw error;
  }
}
