import type { Case } from '../case.ts';
import { canLoseMessages, judgeRepeat, losingFirst } from '../lost-message.ts';
import { referral, transferAndWait } from '../transfer.ts';

export const referLost: Case = {
  name: 'refer-lost',
  rule: "The caller loses the agent's first REFER. The agent must send it again within 1 s.",
  rfc: 'RFC 3261 §17.1.2.2',
  dial: losingFirst('REFER'),
  script: async (caller) => canLoseMessages(caller) && transferAndWait(caller),
  judge: (call) => judgeRepeat(call, () => referral(call)),
};
