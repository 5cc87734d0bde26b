import { CallError } from '../../errors.ts';
import { placeOf } from '../../sip/flow.ts';
import { Invitation, type InviteDetails } from '../../sip/invitation.ts';
import type { Leg } from '../../sip/leg.ts';
import type { SipResponse } from '../../sip/message.ts';
import type { LineContext } from '../line.ts';
import { type CallBehaviour, type LineSetup, SipLine } from './line.ts';

const RING_TIMEOUT_S = 60;

export interface Outgoing {
  readonly context: LineContext;
  readonly signal: AbortSignal;
  readonly setup: LineSetup;
  readonly behaviour: CallBehaviour;
}

/** Invites one server. It gives the connected line, or the response that refused or redirected the call. */
export async function invite(
  leg: Leg,
  details: InviteDetails,
  { context, signal, setup, behaviour }: Outgoing,
): Promise<SipLine | SipResponse> {
  const { ringTimeoutS = RING_TIMEOUT_S, dtmf = '' } = setup.sip;
  const { remote, transport } = leg.wire.flow;
  const unanswered = new AbortController();
  const words = `There was no answer from ${placeOf(remote, transport)} in ${ringTimeoutS} s. Check that the agent takes calls, or raise --ring-timeout.`;
  const timer = setTimeout(() => unanswered.abort(new CallError(words)), ringTimeoutS * 1000);
  let line: SipLine | undefined;
  let connected = false;
  // A failure before the answer is this function's to report, so that the next server can still be tried.
  const ended: LineContext['ended'] = (by, reason) =>
    connected ? context.ended(by, reason) : queueMicrotask(() => unanswered.abort(new CallError(reason)));
  try {
    line = await SipLine.open(leg, { ...context, ended }, setup, behaviour);
    const invitation = new Invitation(line.call, { ...details, lateOffer: behaviour.lateOffer });
    const response = await invitation.send(AbortSignal.any([signal, unanswered.signal]));
    if (response.status >= 300) return response;
    await line.start();
    unanswered.signal.throwIfAborted();
    connected = true;
    await line.press(dtmf, signal);
    return line;
  } catch (error) {
    connected = false;
    throw error;
  } finally {
    clearTimeout(timer);
    if (!connected) await (line?.hangUp() ?? leg.release());
  }
}
