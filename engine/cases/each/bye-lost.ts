import type { Case } from '../case.ts';
import { exchanges } from '../judging/exchanges.ts';
import { inconclusive } from '../judging/judgement.ts';
import { canLoseMessages, judgeRepeat, losingFirst } from '../lost-message.ts';
import { referral, transferAndWait } from '../transfer.ts';

export const byeLost: Case = {
  name: 'bye-lost',
  rule: 'The caller has the agent hang up, by a transfer, and loses its first BYE. The agent must send it again within 1 s.',
  rfc: 'RFC 3261 §17.1.2.2',
  dial: losingFirst('BYE'),
  script: async (caller) => canLoseMessages(caller) && transferAndWait(caller),
  judge: (call) =>
    judgeRepeat(
      call,
      () =>
        exchanges(call, 'agent', 'BYE')[0] ??
        inconclusive('It did not hang up after the transfer, so there was no BYE to lose.', referral(call).request),
    ),
};
