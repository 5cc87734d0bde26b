// The caller's part in a transfer (RFC 3515), which several cases share. It only reports an outcome, and calls nobody.
import type { Caller } from './caller.ts';
import { accepted, agentBye, answered, type Exchange, exchanges } from './judging/exchanges.ts';
import { inconclusive, spanInWords } from './judging/judgement.ts';
import { MARGIN_MS } from './limits.ts';
import type { CaseRecord, Moment } from './record.ts';

/** An agent may say a sentence or two before it transfers. */
const REFER_MS = 20_000;
const RINGING_MS = 500;
/** How long the agent has to hang up after a transfer, or must stay after a failed one. */
export const AFTER_TRANSFER_MS = 10_000;

function notify(caller: Caller, status: string, state: string): Promise<boolean> {
  const headers = ['Event: refer', `Subscription-State: ${state}`];
  const content = { type: 'message/sipfrag', text: `SIP/2.0 ${status}\r\n` };
  return caller.request(caller.line.call.request('NOTIFY', { headers, content }));
}

/** Asks for a transfer, accepts the REFER at once, and reports `outcome`. It says whether a REFER came. */
export async function transfer(caller: Caller, outcome: '200 OK' | '486 Busy Here'): Promise<boolean> {
  let referred = false;
  caller.line.call.onRequest = ({ message, respond }) => {
    if (message.method !== 'REFER' || referred) return false;
    respond(202);
    referred = true;
    return true;
  };
  await caller.awaitGreeting();
  if (!referred) await caller.say(caller.lines.transfer);
  await caller.pause(REFER_MS, () => referred);
  if (!referred) return false;
  await notify(caller, '100 Trying', 'active;expires=60');
  await caller.pause(RINGING_MS);
  await caller.awaitQuiet();
  await notify(caller, outcome, 'terminated;reason=noresource');
  return true;
}

/** A transfer that succeeds, after which the caller waits for the agent to hang up. */
export async function transferAndWait(caller: Caller): Promise<void> {
  if (await transfer(caller, '200 OK')) await caller.pause(AFTER_TRANSFER_MS + MARGIN_MS);
}

/** Demands a REFER to judge. */
export function referral(call: CaseRecord): Exchange {
  const { final } = answered(call);
  const [refer] = exchanges(call, 'agent', 'REFER');
  if (refer) return refer;
  const bye = agentBye(call);
  const outcome = bye ? 'hung up without a REFER' : `sent no REFER within ${spanInWords(REFER_MS)}`;
  inconclusive(`It ${outcome}. If it can transfer, give a line that asks for that with --transfer-line.`, final, bye);
}

/** Demands a 2xx to each NOTIFY but one that crossed the agent's BYE, and gives the one with the outcome. */
export function notified(call: CaseRecord): Moment | undefined {
  const byeNs = agentBye(call)?.atNs ?? Number.POSITIVE_INFINITY;
  const notifies = exchanges(call, 'caller', 'NOTIFY');
  const outcome = notifies.at(1)?.request;
  for (const notice of notifies) {
    const crossed = byeNs < (notice.final ?? notice.repeats[0] ?? { atNs: call.endedNs }).atNs;
    if (!crossed) accepted(call, notice, notice.request === outcome ? 'the last NOTIFY' : 'the first NOTIFY');
  }
  return outcome && outcome.atNs < byeNs ? { ...outcome, label: 'last NOTIFY' } : undefined;
}
