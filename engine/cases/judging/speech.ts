// Demands on what the agent says.
import { msBetween, type Ns } from '../../time.ts';
import { REPLY_MS } from '../limits.ts';
import type { CaseRecord, Moment, Question, Side } from '../record.ts';
import { agentBye } from './exchanges.ts';
import { between, cutShort, deadline, fail, failForSilence, inconclusive, inTime, spanInWords } from './judgement.ts';

/** An instant of sound, with the packet that carries it. */
export function soundAt(call: CaseRecord, from: Side, atNs: Ns, label: string): Moment {
  return { atNs, label, from, packet: call.rtp[from].findLast((packet) => packet.atNs <= atNs)?.packet };
}

export function endOf(call: CaseRecord, question: Question): Moment {
  return soundAt(call, 'caller', question.endNs, "caller's line");
}

export function speechAfter(call: CaseRecord, { atNs }: Moment): Moment | undefined {
  const stretch = call.speech.find(({ startNs }) => startNs > atNs);
  return stretch && soundAt(call, 'agent', stretch.startNs, 'speech');
}

export function isSpeakingAt({ speech }: CaseRecord, { atNs }: Moment): boolean {
  return speech.some(({ startNs, endNs }) => startNs <= atNs && endNs > atNs);
}

export function wasAnswered({ endNs, replyNs }: Question): boolean {
  return replyNs !== undefined && msBetween(endNs, replyNs) <= REPLY_MS;
}

/** Why a question's lack of a reply says nothing about the case, in a clause. */
export function silenceOf(call: CaseRecord, question: Question): string {
  return question.echoed && call.speech.length === 0 ? 'the line only echoes the caller' : 'it did not reply';
}

export interface Reply {
  /** Such as "replied in 457 ms". */
  readonly words: string;
  readonly moments: readonly Moment[];
}

/** Demands a reply to the caller's first line after a moment. `when` ends a sentence, as in "after the re-INVITE". */
export function replied(call: CaseRecord, since: Moment, when: string): Reply {
  const question = call.questions.find(({ startNs }) => startNs > since.atNs);
  const bye = agentBye(call);
  if (!question && bye) fail(`It hung up ${when}.`, since, bye);
  if (!question) cutShort(call, 'the caller had spoken', since);
  const line = endOf(call, question);
  if (question.replyNs !== undefined) {
    const reply = soundAt(call, 'agent', question.replyNs, 'reply');
    inTime(call, line, reply, REPLY_MS, 'It replied');
    return { words: `replied in ${between(line, reply)}`, moments: [since, line, reply] };
  }
  const limit = deadline(line, REPLY_MS);
  if (question.talkedOver) inconclusive("It talked through the caller's line, so no reply can be told.", since, line);
  if (question.echoed && call.speech.length === 0)
    inconclusive('The line only echoes the caller, so no reply can be expected.', since, line);
  if (bye && bye.atNs < limit.atNs) fail(`It hung up instead of replying ${when}.`, since, line, bye);
  if (question.listenedUntilNs < limit.atNs) cutShort(call, 'a reply was due', since, line);
  const heard = call.rtp.agent.some(({ atNs }) => atNs > line.atNs) ? '' : ' No RTP came from it.';
  failForSilence('no reply', `It did not reply within ${spanInWords(REPLY_MS)} ${when}.${heard}`, since, line, limit);
}

/** The same where the call changed, and a reply before that is the control. */
export function stillReplied(call: CaseRecord, change: Moment, when: string): Reply {
  const before = call.questions.find(({ endNs }) => endNs < change.atNs);
  const after = call.questions.find(({ startNs }) => startNs > change.atNs);
  if (before && !wasAnswered(before) && !(after && wasAnswered(after))) {
    const reason = `Even before the ${change.label} ${silenceOf(call, before)}, so silence afterwards shows nothing.`;
    inconclusive(reason, endOf(call, before), change);
  }
  return replied(call, change, when);
}
