// The verdict on one call of a run, from its folder alone.

import { callFile } from '../capture/manifest.ts';
import { type Run, readEvents } from '../capture/run-reader.ts';
import { eventsOf } from '../capture/script.ts';
import type { CallTracks } from '../capture/track.ts';
import { msBetween } from '../time.ts';
import { CASES, caseNamed } from './cases.ts';
import { decide } from './judging/judgement.ts';
import { wasAnswered } from './judging/speech.ts';
import { REPLY_MS } from './limits.ts';
import { readRecord } from './read-record.ts';
import type { CaseRecord } from './record.ts';
import { CASE_SCHEMA, type CaseVerdict, GOOD } from './schema.ts';

function repliesIn({ questions }: CaseRecord, failedForIt: boolean): CaseVerdict['replies'] {
  if (questions.some(wasAnswered)) return 'some';
  if (failedForIt) return 'missed';
  const unanswered = questions.some(({ endNs, listenedUntilNs }) => msBetween(endNs, listenedUntilNs) >= REPLY_MS);
  return unanswered ? 'none' : undefined;
}

/** A call that the user stopped, or that a crash cut off, was never attempted, and has no verdict. */
export async function judgeCase(run: Run, tracks: CallTracks): Promise<CaseVerdict | undefined> {
  const { call } = tracks;
  const events = readEvents(run, call);
  const [[dial], [ended]] = [eventsOf(events, 'dial'), eventsOf(events, 'ended')];
  if (!dial?.scenario || !ended || ended.by === 'stopped') return undefined;
  const [name, behaviour] = dial.scenario.split('/');
  const one = caseNamed(name);
  const record = await readRecord(run, tracks, events);
  const { verdict, reason, ground, moments } = decide(one.judge, record);
  return {
    schema: CASE_SCHEMA,
    case: name,
    verdict,
    reason,
    ...(behaviour && { behaviour, expected: behaviour === GOOD ? 'pass' : 'fail' }),
    applies: ground !== 'does not apply',
    replies: repliesIn(record, ground === 'no reply'),
    unsteady: false,
    rule: one.rule,
    rfc: one.rfc,
    order: CASES.indexOf(one),
    profile: dial.profile,
    call,
    capture: callFile(call, 'pcapng'),
    evidence: moments.map(({ atNs, label, from, packet }) => ({ at_ns: Math.round(atNs), label, from, packet })),
  };
}
