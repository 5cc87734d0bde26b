// Cases that differ from a plain call only in their INVITE. If that is not answered, a plain call follows as the
// control: only an agent that takes the one and not the other has failed.
import { CallError } from '../errors.ts';
import type { CallBehaviour } from '../lines/sip/line.ts';
import type { Case } from './case.ts';
import { type Accepted, described, invitation, isAccepted, notAnswered } from './judging/exchanges.ts';
import { fail, pass } from './judging/judgement.ts';
import { replied } from './judging/speech.ts';
import type { CaseRecord } from './record.ts';

interface UnusualInvite extends Pick<Case, 'name' | 'rule' | 'rfc'> {
  /** Such as "an INVITE with no SDP". */
  readonly what: string;
  readonly behaviour: CallBehaviour;
  readonly overTcp?: boolean;
  /** Any demands besides an answer and a reply. */
  demands?(call: CaseRecord, invite: Accepted): void;
}

/** These say that the agent had no line free, which may have changed by the time of the control. */
const BUSY = [480, 486, 503, 600];

function taken(call: CaseRecord, what: string): Accepted {
  const invite = invitation(call);
  if (isAccepted(invite)) return invite;
  const control = call.control && invitation(call.control);
  const status = invite?.final?.message.status;
  if (!isAccepted(control) || BUSY.includes(status ?? 0)) notAnswered(call, call.control?.reason);
  const plain = { ...control.final, label: '200 to a plain INVITE' };
  if (!invite) fail(`It answered a plain call, but could not be sent ${what}. ${call.control?.reason}`, plain);
  const outcome = status ? `refused ${what} with ${status}` : `never answered ${what}`;
  fail(`It ${outcome}, though it answered a plain one.`, invite.request, invite.final, plain);
}

export function unusualInvite({ what, behaviour, overTcp, demands, ...about }: UnusualInvite): Case {
  return {
    ...about,
    async dial({ place, beginControl }) {
      try {
        return await place(behaviour, { overTcp });
      } catch (error) {
        if (!(error instanceof CallError)) throw error;
        beginControl(error.message);
        const control = await place();
        await control.hangUp();
        return control;
      }
    },
    async script(caller) {
      await caller.awaitGreeting();
      await caller.ask();
    },
    judge(call) {
      const invite = taken(call, what);
      described(invite, behaviour.lateOffer ? 'offer' : 'answer');
      demands?.(call, invite);
      const reply = replied(call, invite.final, `after ${what}`);
      return pass(`It answered ${what}, and ${reply.words}.`, invite.request, ...reply.moments);
    },
  };
}
