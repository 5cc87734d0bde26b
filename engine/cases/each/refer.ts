import type { Case } from '../case.ts';
import { agentBye } from '../judging/exchanges.ts';
import { between, cutShort, inconclusive, inTime, neverCame, pass } from '../judging/judgement.ts';
import { AFTER_TRANSFER_MS, notified, referral, transferAndWait } from '../transfer.ts';

export const refer: Case = {
  name: 'refer',
  rule: 'The caller asks for a transfer, accepts the REFER and notifies success. The agent must answer each NOTIFY 2xx, and hang up within 10 s.',
  rfc: 'RFC 3515 §2.4.4',
  script: transferAndWait,
  judge(call) {
    const { request } = referral(call);
    const outcome = notified(call);
    const bye = agentBye(call);
    if (!outcome && bye) inconclusive('It hung up before it could be told the outcome.', request, bye);
    if (!outcome) cutShort(call, 'the outcome was notified', request);
    if (!bye) neverCame(call, outcome, AFTER_TRANSFER_MS, 'It did not hang up within 10 s of the transfer.');
    inTime(call, outcome, bye, AFTER_TRANSFER_MS, 'It hung up');
    return pass(`It accepted each NOTIFY, and hung up ${between(outcome, bye)} after the last.`, request, outcome, bye);
  },
};
