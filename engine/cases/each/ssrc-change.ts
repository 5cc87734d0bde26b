import type { Case } from '../case.ts';
import { agentBye, answered } from '../judging/exchanges.ts';
import { cutShort, pass } from '../judging/judgement.ts';
import { stillReplied } from '../judging/speech.ts';

/** A receiver may put a new source on probation for some packets (RFC 3550 §A.1). */
const SETTLE_MS = 500;

export const ssrcChange: Case = {
  name: 'ssrc-change',
  rule: 'The caller goes on with a new SSRC, sequence number and timestamp. The agent must still reply.',
  rfc: 'RFC 3550 §8.2',
  async script(caller) {
    await caller.awaitGreeting();
    await caller.ask();
    caller.line.session.sender.changeSource();
    await caller.pause(SETTLE_MS);
    await caller.ask();
  },
  judge(call) {
    answered(call);
    const sent = call.rtp.caller;
    const first = sent.find(({ ssrc }) => ssrc !== sent[0].ssrc) ?? cutShort(call, 'the SSRC changed', agentBye(call));
    const reply = stillReplied(call, { ...first, label: 'new SSRC' }, 'after the SSRC changed');
    return pass(`After the SSRC changed it ${reply.words}.`, ...reply.moments);
  },
};
