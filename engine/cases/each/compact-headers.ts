import { COMPACT_NAMES, formatSipMessage } from '../../sip/message.ts';
import { unusualInvite } from '../unusual-invite.ts';

const SHORTENED = ['From', 'To', 'Call-ID', 'Content-Type'];

export const compactHeaders = unusualInvite({
  name: 'compact-headers',
  rule: 'The caller writes From, To, Call-ID and Content-Type as f:, t:, i: and c:. The agent must answer and reply.',
  rfc: 'RFC 3261 §7.3.3',
  what: 'an INVITE with compact headers',
  behaviour: {
    outgoing(message) {
      const short = (name: string): string => (SHORTENED.includes(name) && COMPACT_NAMES.get(name)) || name;
      return formatSipMessage({
        ...message,
        headers: message.headers.map(({ name, value }) => ({ name: short(name), value })),
      });
    },
  },
});
