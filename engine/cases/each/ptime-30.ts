import { unusualInvite } from '../unusual-invite.ts';

export const ptime30 = unusualInvite({
  name: 'ptime-30',
  rule: 'The caller sends G.711 in packets of 30 ms. The agent must reply.',
  rfc: 'RFC 3551 §4.2',
  what: 'an offer of 30 ms packets',
  behaviour: { codecs: ['pcmu', 'pcma'], describe: (audio) => ({ ...audio, ptimeMs: 30 }) },
});
