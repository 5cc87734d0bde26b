// The verdicts of a run, from its folder alone.

import { callFile } from '../capture/manifest.ts';
import { callFilesIn, hashedFiles } from '../capture/run-folder.ts';
import { type Run, readEvents } from '../capture/run-reader.ts';
import { eventsOf } from '../capture/script.ts';
import { grouped } from '../report/statistics.ts';
import { CASES, caseNamed } from './cases.ts';
import { decide } from './judging/judgement.ts';
import { readRecord } from './read-record.ts';
import { CASE_SCHEMA, type CaseVerdict, GOOD } from './schema.ts';

/** A call that the user stopped, or that a crash cut off, was never attempted, and has no verdict. */
export async function judgeCase(run: Run, call: number): Promise<CaseVerdict | undefined> {
  const events = readEvents(run, call);
  const [[dial], [ended]] = [eventsOf(events, 'dial'), eventsOf(events, 'ended')];
  if (!dial?.scenario || !ended || ended.by === 'stopped') return undefined;
  const [name, behaviour] = dial.scenario.split('/');
  const { judge, rule, rfc } = caseNamed(name);
  const record = await readRecord(run, call, events);
  const { verdict, reason, applies, moments } = decide(judge, record);
  const [capture] = await hashedFiles(
    run.folder,
    record.sip[0] || record.control?.sip[0] ? [callFile(call, 'pcapng')] : [],
  );
  return {
    schema: CASE_SCHEMA,
    case: name,
    verdict,
    reason,
    ...(behaviour && { behaviour, expected: behaviour === GOOD ? 'pass' : 'fail' }),
    applies,
    unsteady: false,
    rule,
    rfc,
    subject: run.manifest.subject.sut_identifier,
    profile: dial.profile,
    call,
    capture,
    evidence: moments.map(({ atNs, label, from, packet }) => ({ at_ns: Math.round(atNs), label, from, packet })),
  };
}

/** Puts verdicts in the order of the cases, and marks those whose repeats disagree. */
export function collated(verdicts: readonly CaseVerdict[]): CaseVerdict[] {
  const place = (verdict: CaseVerdict): number => CASES.findIndex(({ name }) => name === verdict.case);
  const inOrder = verdicts.toSorted((a, b) => place(a) - place(b) || a.call - b.call);
  const repeats = grouped(inOrder, (each) => JSON.stringify([each.case, each.subject, each.profile, each.behaviour]));
  return [...repeats.values()].flatMap((all) =>
    all.map((each) => ({ ...each, unsteady: all.some(({ verdict }) => verdict !== each.verdict) })),
  );
}

export async function judgeCases(run: Run, signal?: AbortSignal): Promise<CaseVerdict[]> {
  const verdicts: CaseVerdict[] = [];
  for (const call of callFilesIn(run.folder).keys()) {
    signal?.throwIfAborted();
    const verdict = await judgeCase(run, call);
    if (verdict) verdicts.push(verdict);
  }
  return collated(verdicts);
}
