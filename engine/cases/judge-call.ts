// The verdict on one call of a run, from its folder alone.
import { callFile } from '../capture/manifest.ts';
import { type Run, readEvents } from '../capture/run-reader.ts';
import { eventsOf } from '../capture/script.ts';
import type { CallTracks } from '../capture/track.ts';
import { CASES, caseNamed } from './cases.ts';
import { decide } from './judging/judgement.ts';
import { readRecord } from './read-record.ts';
import { CASE_SCHEMA, type CaseVerdict, GOOD } from './schema.ts';

/** A call that the user stopped, or that a crash cut off, was never attempted, and has no verdict. */
export async function judgeCase(run: Run, tracks: CallTracks): Promise<CaseVerdict | undefined> {
  const { call } = tracks;
  const events = readEvents(run, call);
  const [[dial], [ended]] = [eventsOf(events, 'dial'), eventsOf(events, 'ended')];
  if (!dial?.scenario || !ended || ended.by === 'stopped') return undefined;
  const [name, behaviour] = dial.scenario.split('/');
  const one = caseNamed(name);
  const { verdict, reason, applies, moments } = decide(one.judge, await readRecord(run, tracks, events));
  return {
    schema: CASE_SCHEMA,
    case: name,
    verdict,
    reason,
    ...(behaviour && { behaviour, expected: behaviour === GOOD ? 'pass' : 'fail' }),
    applies,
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
