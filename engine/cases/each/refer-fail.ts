import type { Case } from '../case.ts';
import { agentBye } from '../judging/exchanges.ts';
import { between, cutShort, deadline, fail, inconclusive, inTime, neverCame, pass } from '../judging/judgement.ts';
import { isSpeakingAt, speechAfter } from '../judging/speech.ts';
import { MARGIN_MS, REACTION_MS } from '../limits.ts';
import { AFTER_TRANSFER_MS, notified, referral, transfer } from '../transfer.ts';

export const referFail: Case = {
  name: 'refer-fail',
  rule: 'The caller accepts a REFER, and notifies 486. The agent must stay for 10 s, and speak within 5 s.',
  rfc: 'RFC 5589 §6.3',
  async script(caller) {
    if (await transfer(caller, '486 Busy Here')) await caller.pause(AFTER_TRANSFER_MS + MARGIN_MS);
  },
  judge(call) {
    const { request } = referral(call);
    const outcome = notified(call);
    const bye = agentBye(call);
    if (!outcome && bye) fail('It hung up without waiting for the outcome of the transfer.', request, bye);
    if (!outcome) cutShort(call, 'the outcome was notified', request);
    const stay = deadline(outcome, AFTER_TRANSFER_MS);
    if (bye && bye.atNs < stay.atNs)
      fail(`It hung up ${between(outcome, bye)} after the transfer failed.`, outcome, bye);
    const speech = speechAfter(call, outcome);
    if (!speech && isSpeakingAt(call, outcome)) inconclusive('It was already speaking when it was notified.', outcome);
    if (!speech) neverCame(call, outcome, REACTION_MS, 'It said nothing after the transfer failed.');
    inTime(call, outcome, speech, REACTION_MS, 'It spoke');
    if (call.endedNs < stay.atNs) cutShort(call, 'it had stayed for 10 s', outcome);
    return pass(
      `It stayed, and spoke ${between(outcome, speech)} after the transfer failed.`,
      request,
      outcome,
      speech,
    );
  },
};
