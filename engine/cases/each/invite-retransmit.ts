import { formatSipMessage } from '../../sip/message.ts';
import { T1_MS } from '../../sip/retransmitter.ts';
import type { Case } from '../case.ts';
import { answered, invitation, notAnswered, toTagOf } from '../judging/exchanges.ts';
import { fail, inconclusive, pass } from '../judging/judgement.ts';
import { RESPONSE_MS } from '../limits.ts';
import { canLoseMessages, isDirectUdp, lossApplies } from '../lost-message.ts';

export const inviteRetransmit: Case = {
  name: 'invite-retransmit',
  rule: 'The caller loses every response for 500 ms, and so repeats its INVITE. The agent must make one call of it.',
  rfc: 'RFC 3261 §17.2.1',
  dial({ place }) {
    // Counted for each try, so that the INVITE with credentials is repeated too.
    const sent = new Map<number, number>();
    return place({
      outgoing(message) {
        if (message.kind === 'request' && message.method === 'INVITE')
          sent.set(message.cseq, (sent.get(message.cseq) ?? 0) + 1);
        return formatSipMessage(message);
      },
      ignores: (message) => message.kind === 'response' && sent.get(message.cseq) === 1 && isDirectUdp(message),
    });
  },
  // A second call would show by its own responses.
  script: (caller) => caller.pause(canLoseMessages(caller) ? RESPONSE_MS - T1_MS : 0),
  judge(call) {
    const { request, repeats, responses, final } = invitation(call) ?? notAnswered(call);
    lossApplies(call);
    if (responses.length === 0) notAnswered(call);
    if (repeats.length === 0) inconclusive('The INVITE was never repeated.', request);
    const repeat = { ...repeats[0], label: 'INVITE again' };
    const later = responses.filter(({ atNs }) => atNs > repeat.atNs);
    const refusal = later.find(({ message }) => message.status >= 300);
    const wasTaken = responses.some(
      ({ atNs, message }) => atNs < repeat.atNs && message.status > 100 && message.status < 300,
    );
    if (refusal && ([482, 491, 500].includes(refusal.message.status) || (wasTaken && final !== refusal)))
      fail(`It refused the repeated INVITE with ${refusal.message.status}.`, request, repeat, refusal);
    const answer = answered(call).final;
    const dialogs = Map.groupBy(
      responses.filter((each) => each.message.status > 100),
      toTagOf,
    );
    const firsts = [...dialogs.values()].map(([first]) => first);
    if (firsts.length > 1)
      fail(
        `It made ${firsts.length} calls of one INVITE: its responses differ in their To tag.`,
        request,
        repeat,
        ...firsts,
      );
    if (!later.some(({ message }) => message.status >= 200))
      fail('It never sent its lost 200 again, so the call was not set up.', request, answer, repeat);
    return pass('It made one call of the repeated INVITE.', request, repeat, ...later.slice(0, 1), answer);
  },
};
