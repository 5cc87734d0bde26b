import { audioIn, exchanges } from '../judging/exchanges.ts';
import { inconclusive } from '../judging/judgement.ts';
import { unusualInvite } from '../unusual-invite.ts';

export const lateOffer = unusualInvite({
  name: 'late-offer',
  rule: 'The caller sends no SDP until its ACK. The agent must offer in its 200, and reply.',
  rfc: 'RFC 3261 §13.2.1',
  what: 'an INVITE with no SDP',
  behaviour: { lateOffer: true },
  demands(call, { final }) {
    const ack = exchanges(call, 'caller', 'ACK').at(-1)?.request;
    if (!audioIn(ack)?.port)
      inconclusive(`The caller could not accept its offer. ${call.failure ?? ''}`.trim(), final, ack);
  },
});
