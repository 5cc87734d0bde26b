import type { OfferChanges } from '../../lines/sip/negotiation.ts';
import type { Direction } from '../../sip/sdp.ts';
import { afterMs } from '../../time.ts';
import type { Case } from '../case.ts';
import { accepted, answered, audioIn, described, type Exchange, reinvites } from '../judging/exchanges.ts';
import { between, fail, inconclusive, inTime, neverCame, pass } from '../judging/judgement.ts';
import { rtpIn, stoppedRtp, wasSending } from '../judging/media.ts';
import { MARGIN_MS, REPLY_MS, RTP_WATCH_MS } from '../limits.ts';
import type { CaseRecord, Moment } from '../record.ts';

const BACK_MS = 1000;
/** Longer than any hangover after speech. */
const IDLE_MS = 600;

/** The answers that each offer allows (RFC 3264 §6.1). */
const ALLOWED: Partial<Record<Direction, readonly Direction[]>> = {
  sendonly: ['recvonly', 'inactive'],
  inactive: ['inactive'],
};

/** An agent that suppresses silence owes no RTP after a hold until it has something to say. */
function sendsWhileSilent(call: CaseRecord, before: Moment): boolean {
  const idle = rtpIn(call, call.sip[0].atNs, before.atNs).filter(
    ({ atNs }) =>
      !call.speech.some(({ startNs, endNs }) => atNs > afterMs(startNs, -200) && atNs < afterMs(endNs, IDLE_MS)),
  );
  return idle.length >= 25;
}

/** Demands one hold and its end, and gives a doubt in place of ending the judgement, since a later hold may fail. */
function judgeHold(call: CaseRecord, name: string, holding?: Exchange, resuming?: Exchange) {
  const hold = accepted(call, holding, `the ${name} hold`);
  const { direction } = described(hold, 'answer');
  const held = { ...hold.final, label: `200 to the ${name} hold` };
  const allowed = ALLOWED[audioIn(hold.request)?.direction ?? 'sendrecv'];
  const wrong = allowed && !allowed.includes(direction);
  const misstated = `It answered the ${name} hold with ${direction}, where only ${allowed?.join(' or ')} is allowed`;
  stoppedRtp(call, held, resuming?.request, wrong ? `${misstated}, and` : 'It');
  if (wrong) fail(`${misstated}.`, hold.request, held);

  const resume = accepted(call, resuming, `the end of the ${name} hold`);
  const resumed = { ...resume.final, label: '200 to resuming' };
  const after = described(resume, 'answer').direction;
  if (after !== 'sendrecv') fail(`It answered the end of the ${name} hold with ${after}.`, resume.request, resumed);
  const [first] = rtpIn(call, resume.request.atNs);
  const back = first && { ...first, label: 'RTP again' };
  const moments = [hold.request, held, resume.request, resumed, back];
  if (!wasSending(call, hold.request)) return { moments, doubt: `It was sending no RTP before the ${name} hold.` };
  const prompt = back && back.atNs <= afterMs(resumed.atNs, BACK_MS);
  if (!prompt && !sendsWhileSilent(call, hold.request))
    return { moments, doubt: 'It kept the hold, but sends no RTP in silence, so its return cannot be timed.' };
  if (!back) neverCame(call, resumed, BACK_MS, `Its RTP never came back after the ${name} hold.`);
  inTime(call, resumed, back, BACK_MS, 'Its RTP came back');
  return { moments, words: `${between(resume.request, back)} after the ${name} hold` };
}

function holding(about: Pick<Case, 'name' | 'rule' | 'rfc'>, holds: Record<string, OfferChanges>): Case {
  return {
    ...about,
    async script(caller) {
      const { line } = caller;
      await caller.awaitGreeting();
      for (const changes of Object.values(holds)) {
        await caller.awaitQuiet();
        await caller.say();
        await caller.awaitSpeech(REPLY_MS);
        if (!(await caller.request(line.reinvite(changes)))) return;
        await caller.pause(RTP_WATCH_MS);
        if (!(await caller.request(line.reinvite()))) return;
        await caller.pause(BACK_MS + 2 * MARGIN_MS);
      }
    },
    judge(call) {
      answered(call);
      const offers = reinvites(call);
      const judged = Object.keys(holds).map((name, at) => judgeHold(call, name, offers[2 * at], offers[2 * at + 1]));
      const doubtful = judged.find(({ doubt }) => doubt);
      if (doubtful?.doubt) inconclusive(doubtful.doubt, ...doubtful.moments);
      const back = judged.map(({ words }) => words).join(', and ');
      return pass(`It sent no RTP on hold, and was back ${back}.`, ...judged.flatMap(({ moments }) => moments));
    },
  };
}

export const hold = holding(
  {
    name: 'hold',
    rule: 'The caller holds with sendonly, then with inactive, and resumes after each. The agent must answer with a direction that is allowed, send no RTP, and be back within 1 s.',
    rfc: 'RFC 3264 §6.1',
  },
  { sendonly: { direction: 'sendonly' }, inactive: { direction: 'inactive' } },
);

export const holdZero = holding(
  {
    name: 'hold-zero',
    rule: 'The caller holds with c=0.0.0.0, then resumes. The agent must send no RTP, and be back within 1 s.',
    rfc: 'RFC 3264 §8.4',
  },
  { 'c=0.0.0.0': { address: '0.0.0.0' } },
);
