import { formatSipMessage, sdpIn } from '../../sip/message.ts';
import { unusualInvite } from '../unusual-invite.ts';

const SSRC = 0x1234_5678;

export const sdpSsrc = unusualInvite({
  name: 'sdp-ssrc',
  rule: 'The caller offers a bare a=ssrc:ID. The agent must answer and reply.',
  rfc: 'RFC 8866 §5.13',
  what: 'an offer with a bare a=ssrc',
  behaviour: {
    ssrc: SSRC,
    outgoing: (message) =>
      formatSipMessage(sdpIn(message) ? { ...message, body: `${message.body}a=ssrc:${SSRC}\r\n` } : message),
  },
});
