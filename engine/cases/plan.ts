// A case as a call that a run can place.
import type { CallPlan } from '../conversation/place-call.ts';
import type { Manners } from '../conversation/turns.ts';
import type { LineContext } from '../lines/line.ts';
import type { SipDialer } from '../lines/sip/dialer.ts';
import type { SipLine } from '../lines/sip/line.ts';
import type { SipMessage } from '../sip/message.ts';
import { msBetween } from '../time.ts';
import { Caller, type Lines } from './caller.ts';
import { CASE_HEADER, type Case, type Dialling } from './case.ts';

export interface CaseTerms extends Pick<CallPlan, 'profile' | 'maxCallS'> {
  readonly lines: Lines;
  readonly manners: Manners;
  /** Further lines for each INVITE. */
  readonly headers: readonly string[];
  /** In a proof, how the reference responder is asked to behave. */
  readonly behaviour?: string;
  dialer(overTcp: boolean): SipDialer;
}

const TICK_MS = 50;
const LEAST_STALL_MS = 100;

/** Notes where this process stood still, so that the agent is not blamed for a deadline that passed meanwhile. */
function logStalls({ clock, recorder }: LineContext, until: AbortSignal): void {
  let lastNs = clock.now();
  const look = (): void => {
    const nowNs = clock.now();
    const lateMs = msBetween(lastNs, nowNs) - TICK_MS;
    if (lateMs > LEAST_STALL_MS) recorder.event({ type: 'stall', at_ns: nowNs, duration_ms: lateMs });
    lastNs = nowNs;
  };
  const timer = setInterval(look, TICK_MS);
  until.addEventListener('abort', () => {
    clearInterval(timer);
    look();
  });
}

export function casePlan(one: Case, terms: CaseTerms): CallPlan<SipLine> {
  const received: SipMessage[] = [];
  const dialling = (context: LineContext, signal: AbortSignal): Dialling => ({
    place: (behaviour = {}, { overTcp = false, giveUp = signal } = {}) =>
      terms.dialer(overTcp).dial(context, AbortSignal.any([signal, giveUp]), {
        ...behaviour,
        headers: [`${CASE_HEADER}: ${one.name}`, ...terms.headers, ...(behaviour.headers ?? [])],
        ignores(message) {
          received.push(message);
          return behaviour.ignores?.(message) ?? false;
        },
      }),
    beginControl(reason) {
      signal.throwIfAborted();
      context.recorder.event({ type: 'control', at_ns: context.clock.now(), reason });
    },
  });
  return {
    profile: terms.profile,
    maxCallS: terms.maxCallS,
    stimulusIds: [],
    scenario: terms.behaviour ? `${one.name}/${terms.behaviour}` : one.name,
    dial(context, signal) {
      logStalls(context, signal);
      return (one.dial ?? (({ place }) => place()))(dialling(context, signal));
    },
    async script(call) {
      if (!call.line.call.over) await one.script(new Caller(call, terms.lines, terms.manners, received));
    },
  };
}
