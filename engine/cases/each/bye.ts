import type { Case } from '../case.ts';
import { accepted, answered, exchanges } from '../judging/exchanges.ts';
import { between, inconclusive, pass } from '../judging/judgement.ts';
import { stoppedRtp, wasSending } from '../judging/media.ts';
import { MARGIN_MS, REPLY_MS, RESPONSE_MS, RTP_WATCH_MS } from '../limits.ts';

export const bye: Case = {
  name: 'bye',
  rule: 'The caller hangs up. The agent must answer 2xx, and stop its RTP within 500 ms.',
  rfc: 'RFC 3261 §15.1.2',
  async script(caller) {
    const { line, received } = caller;
    // An agent that sends nothing in silence shows that it stops only if it is cut off.
    await caller.awaitGreeting();
    await caller.say();
    await caller.awaitSpeech(REPLY_MS);
    await line.negotiation.mute();
    void line.call.bye();
    await caller.pause(RESPONSE_MS + MARGIN_MS, () => received.some(({ method }) => method === 'BYE'));
    await caller.pause(RTP_WATCH_MS);
  },
  judge(call) {
    answered(call);
    const { request, final } = accepted(call, exchanges(call, 'caller', 'BYE')[0], 'the BYE');
    const last = stoppedRtp(call, final);
    if (!wasSending(call, request))
      inconclusive('It answered the BYE, but was sending no RTP to stop.', request, final);
    const rtp = last ? `its last RTP came ${between(final, last)} later` : 'no RTP came after that';
    return pass(`It answered the BYE in ${between(request, final)}, and ${rtp}.`, request, final, last);
  },
};
