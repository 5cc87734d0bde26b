import type { Case } from '../case.ts';
import { answered } from '../judging/exchanges.ts';
import { between, inTime, neverCame, pass } from '../judging/judgement.ts';
import { isSpeakingAt, speechAfter } from '../judging/speech.ts';
import { REACTION_MS } from '../limits.ts';

const LIMIT_MS = 2000;

export const greeting: Case = {
  name: 'greeting',
  rule: 'The caller calls and waits. The agent must speak within 2 s of answering.',
  // It waits past the limit, to say how late a late greeting is.
  script: (caller) => caller.awaitSpeech(REACTION_MS),
  judge(call) {
    const answer = { ...answered(call).final, label: 'answer' };
    if (isSpeakingAt(call, answer)) {
      inTime(call, answer, answer, LIMIT_MS, 'It spoke');
      return pass('It was already speaking when it answered.', answer);
    }
    const speech = speechAfter(call, answer) ?? neverCame(call, answer, LIMIT_MS, 'It answered, but did not speak.');
    inTime(call, answer, speech, LIMIT_MS, 'It spoke');
    return pass(`It spoke ${between(answer, speech)} after it answered.`, answer, speech);
  },
};
