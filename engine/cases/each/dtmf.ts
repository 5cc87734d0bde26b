import { END_PACKETS } from '../../rtp/key-presses.ts';
import type { Caller } from '../caller.ts';
import type { Case } from '../case.ts';
import { accepted, agentAudio, agentBye, answered, audioIn, exchanges } from '../judging/exchanges.ts';
import {
  between,
  cutShort,
  deadline,
  fail,
  failForSilence,
  inconclusive,
  inTime,
  type Judgement,
  pass,
} from '../judging/judgement.ts';
import { wasLost } from '../judging/profile.ts';
import { endOf, isSpeakingAt, silenceOf, speechAfter, wasAnswered } from '../judging/speech.ts';
import { REACTION_MS } from '../limits.ts';
import type { CaseRecord, Moment } from '../record.ts';

/** If the key gets no reaction, a spoken question follows as the control. */
async function pressAndListen(caller: Caller, press: (key: string) => boolean | Promise<boolean>): Promise<void> {
  await caller.awaitGreeting();
  if ((await press(caller.lines.key)) && !(await caller.awaitSpeech(REACTION_MS))) await caller.ask();
}

/** Many agents take a key only when it ends, so `endLost` excuses silence. */
function judgeReaction(call: CaseRecord, packet: Moment, endLost = false): Judgement {
  const key = { ...packet, label: 'key' };
  if (isSpeakingAt(call, key)) inconclusive('It was already speaking when the key was pressed.', key);
  const control = call.questions.find(({ startNs }) => startNs > key.atNs);
  const speech = speechAfter(call, key);
  if (speech && !(control && speech.atNs > control.startNs)) {
    inTime(call, key, speech, REACTION_MS, 'It spoke');
    return pass(`It spoke ${between(key, speech)} after the key.`, key, speech);
  }
  if (endLost) inconclusive('The key got no reaction, but the network profile lost each packet that ends it.', key);
  if (!control) cutShort(call, 'it had spoken', key, agentBye(call));
  const shown = [key, deadline(key, REACTION_MS), endOf(call, control)];
  if (wasAnswered(control))
    failForSilence(
      'no reaction',
      'It did not speak within 5 s of the key, though it replied to speech.',
      ...shown,
      speech,
    );
  inconclusive(`The key got no reaction, but that shows nothing: to speech too ${silenceOf(call, control)}.`, ...shown);
}

const isEvents = ({ encoding }: { encoding: string }): boolean => encoding.toLowerCase() === 'telephone-event';

export const dtmfRfc4733: Case = {
  name: 'dtmf-rfc4733',
  rule: 'The caller presses a key, as RTP events. The agent must speak within 5 s.',
  rfc: 'RFC 4733 §2.5',
  script: (caller) => pressAndListen(caller, (key) => caller.line.session.sender.press(key)),
  judge(call) {
    const invite = answered(call);
    const events = agentAudio(invite)?.formats.filter(isEvents) ?? [];
    if (events.length === 0 && audioIn(invite.request))
      fail('Its SDP answer leaves out telephone-event, so it takes no keys in RTP.', invite.request, invite.final);
    const press = call.rtp.caller.filter((packet) =>
      events.some(({ payloadType }) => payloadType === packet.payloadType),
    );
    const endLost = press.slice(-END_PACKETS).every((packet) => wasLost(call, packet));
    return judgeReaction(call, press.at(0) ?? cutShort(call, 'the key was pressed', agentBye(call)), endLost);
  },
};

export const dtmfInfo: Case = {
  name: 'dtmf-info',
  rule: 'The caller presses a key, in an INFO request. The agent must answer 2xx, and speak within 5 s.',
  rfc: 'RFC 6086 §3',
  script: (caller) => pressAndListen(caller, (key) => caller.request(caller.line.signalKey(key))),
  judge(call) {
    answered(call);
    return judgeReaction(call, accepted(call, exchanges(call, 'caller', 'INFO').at(-1), 'the INFO').request);
  },
};
