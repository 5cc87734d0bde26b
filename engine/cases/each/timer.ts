import { header, parameter, type SipMessage } from '../../sip/message.ts';
import { msBetween } from '../../time.ts';
import type { Case } from '../case.ts';
import { agentBye, answered, exchanges } from '../judging/exchanges.ts';
import { between, deadline, fail, inconclusive, inTime, neverCame, pass } from '../judging/judgement.ts';
import { MARGIN_MS } from '../limits.ts';

const EXPIRES_S = 90;
const EXPIRES_MS = EXPIRES_S * 1000;
/** The caller keeps talking, so that a hang-up for silence is not taken for the timer's. */
const TALK_EVERY_MS = 12_000;

/** Why a 2xx leaves the caller with no duty to refresh in 90 s, if so. */
function obstacleIn(response: SipMessage): string | undefined {
  const expires = header(response, 'Session-Expires');
  if (!expires) return 'It agreed to no session timer.';
  if (parameter(expires, 'refresher')?.toLowerCase() !== 'uac') return 'It did not make the caller the refresher.';
  const seconds = Number.parseInt(expires, 10);
  return seconds === EXPIRES_S ? undefined : `It agreed only to a session timer of ${seconds} s.`;
}

export const timer: Case = {
  name: 'timer',
  rule: 'The caller asks for a 90 s session timer, and never refreshes. The agent must send BYE between 45 and 90 s.',
  rfc: 'RFC 4028 §10',
  lastsS: EXPIRES_S,
  dial: ({ place }) => place({ sessionTimer: { expiresS: EXPIRES_S, refresher: 'local', passive: true } }),
  async script(caller) {
    const answer = caller.received.findLast(({ kind, method }) => kind === 'response' && method === 'INVITE');
    if (!answer || obstacleIn(answer)) return;
    const startNs = caller.now();
    const leftMs = (): number => EXPIRES_MS + MARGIN_MS - msBetween(startNs, caller.now());
    while (leftMs() > 0) {
      await caller.pause(Math.min(TALK_EVERY_MS, leftMs()));
      if (leftMs() > TALK_EVERY_MS / 2) await caller.say();
    }
  },
  judge(call) {
    const answer = { ...answered(call).final, label: 'answer' };
    const obstacle = obstacleIn(answer.message);
    if (obstacle) inconclusive(obstacle, answer);
    const [refresh] = [...exchanges(call, 'agent', 'UPDATE'), ...exchanges(call, 'agent', 'INVITE')];
    if (refresh) inconclusive('It refreshed the session itself, which starts the timer anew.', answer, refresh.request);
    const bye =
      agentBye(call) ?? neverCame(call, answer, EXPIRES_MS, 'It kept the call after the session had expired.');
    const due = { ...deadline(answer, EXPIRES_MS / 2), label: 'refresh due' };
    if (bye.atNs < due.atNs)
      fail(`It hung up after ${between(answer, bye)}, before a refresh was due.`, answer, bye, due);
    inTime(call, answer, bye, EXPIRES_MS, 'It hung up');
    return pass(`It hung up after ${between(answer, bye)} without a refresh.`, answer, bye);
  },
};
