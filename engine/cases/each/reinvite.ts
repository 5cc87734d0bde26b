import type { Case } from '../case.ts';
import { accepted, answered, described, reinvites } from '../judging/exchanges.ts';
import { pass } from '../judging/judgement.ts';
import { stillReplied } from '../judging/speech.ts';

function reinviting(about: Pick<Case, 'name' | 'rule' | 'rfc'>, role: 'answer' | 'offer'): Case {
  return {
    ...about,
    async script(caller) {
      await caller.awaitGreeting();
      await caller.ask();
      if (await caller.request(caller.line.reinvite(role === 'offer' ? 'no-sdp' : {}))) await caller.ask();
    },
    judge(call) {
      answered(call);
      const exchange = accepted(call, reinvites(call)[0], 'the re-INVITE');
      described(exchange, role);
      const reply = stillReplied(call, { ...exchange.request, label: 're-INVITE' }, 'after the re-INVITE');
      return pass(`It gave an SDP ${role}, and then ${reply.words}.`, exchange.final, ...reply.moments);
    },
  };
}

export const reinvite = reinviting(
  {
    name: 'reinvite',
    rule: 'The caller re-INVITEs with the same SDP. The agent must answer, and still reply.',
    rfc: 'RFC 3261 §14.2',
  },
  'answer',
);

export const reinviteNoSdp = reinviting(
  {
    name: 'reinvite-nosdp',
    rule: 'The caller re-INVITEs with no SDP. The agent must offer in its 200, and still reply.',
    rfc: 'RFC 3261 §14.2',
  },
  'offer',
);
