// [cases]: every case that was run must pass in every repeat, but for those that the policy allows to fail.
import type { CaseVerdict } from '../../cases/schema.ts';
import { countsInWords, isProof, verdictWord, worstOf } from '../../cases/summary.ts';
import type { AnyReport } from '../foreign.ts';
import { type LimitOutcome, noData } from './outcome.ts';
import type { Policy } from './policy.ts';

const TABLE = 'cases';

/** A proof's verdicts are on the reference responder, and say nothing of an agent. */
function byCase(reports: readonly AnyReport[]): Map<string, CaseVerdict[]> {
  const verdicts = reports.flatMap(({ cases = [] }) => (isProof(cases) ? [] : cases));
  return Map.groupBy(verdicts, (each) => each.case);
}

function caseOutcome(repeats: readonly CaseVerdict[], excused: boolean, before: readonly CaseVerdict[]): LimitOutcome {
  const worst = worstOf(repeats);
  const { case: key, verdict } = worst;
  const measured = repeats.length > 1 ? countsInWords(repeats) : verdictWord(worst);
  const outcome = { table: TABLE, key, measured, limit: excused ? 'may fail' : 'pass' };
  if (verdict === 'pass') return { ...outcome, verdict };
  if (!excused) return { ...outcome, verdict, reason: worst.reason };
  return verdict === 'fail' && before.length > 0 && worstOf(before).verdict === 'pass'
    ? { ...outcome, verdict, reason: `It passed in the baseline. ${worst.reason}` }
    : { ...outcome, verdict: 'pass', reason: worst.reason };
}

export function caseOutcomes(
  reports: readonly AnyReport[],
  { cases: named }: Policy,
  baselines: readonly AnyReport[],
): LimitOutcome[] {
  const [run, before] = [byCase(reports), byCase(baselines)];
  if (named && run.size === 0) return [noData(TABLE, 'cases', 'at least 1', 'No case was run against an agent.')];
  const absent = Object.entries(named ?? {}).filter(([name, wanted]) => wanted === 'pass' && !run.has(name));
  return [
    ...[...run].flatMap(([name, repeats]) => {
      const applying = repeats.filter(({ applies }) => applies);
      const counted = applying.length === 0 && named?.[name] === 'pass' ? repeats : applying;
      return counted.length > 0 ? caseOutcome(counted, named?.[name] === 'fail', before.get(name) ?? []) : [];
    }),
    ...absent.map(([name]) => noData(TABLE, name, 'pass', 'This case was not run.')),
  ];
}
