import { unusualInvite } from '../unusual-invite.ts';

export const lateOffer = unusualInvite({
  name: 'late-offer',
  rule: 'The caller sends no SDP until its ACK. The agent must offer in its 200, and reply.',
  rfc: 'RFC 3261 §13.2.1',
  what: 'an INVITE with no SDP',
  behaviour: { lateOffer: true },
});
