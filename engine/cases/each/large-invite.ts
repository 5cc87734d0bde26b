import { unusualInvite } from '../unusual-invite.ts';

export const largeInvite = unusualInvite({
  name: 'large-invite',
  rule: 'The caller sends an INVITE of over 1300 bytes, on TCP in place of UDP. The agent must answer and reply.',
  rfc: 'RFC 3261 §18.1.1',
  what: 'an INVITE of over 1300 bytes on a connection',
  overTcp: true,
  behaviour: { headers: Array.from({ length: 6 }, (_, line) => `X-Padding-${line + 1}: ${'x'.repeat(200)}`) },
});
