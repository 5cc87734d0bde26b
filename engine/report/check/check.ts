// A run against a policy.
import { profileOf } from '../compare.ts';
import type { AnyReport } from '../foreign.ts';
import { latencyOutcomes } from './latency.ts';
import { type CheckResult, type LimitOutcome, noData, type Verdict, worstVerdict } from './outcome.ts';
import { DEFAULT_LIMITS, type Policy } from './policy.ts';
import { regressionOutcomes } from './regression.ts';

/** All that the runs under check have shown. */
export interface Checked {
  readonly reports: readonly AnyReport[];
  readonly cases: readonly { readonly case: string; readonly verdict: Verdict; readonly reason: string }[];
}

function latency({ reports }: Checked, policy: Policy): LimitOutcome[] {
  const named = new Map(Object.entries(policy.latency));
  const present = new Set(reports.map(profileOf));
  const absent = [...named.keys()].filter((profile) => !present.has(profile));
  const has = present.size > 0 ? `It has ${[...present].join(', ')}.` : '';
  return [
    ...reports.flatMap((report) => latencyOutcomes(report, named.get(profileOf(report)) ?? DEFAULT_LIMITS)),
    ...absent.map((profile) =>
      noData(`latency.${profile}`, 'turns', 'at least 1', `The run has no turn with this profile. ${has}`.trim()),
    ),
  ];
}

/** Every case that was run must pass, but for those that the policy allows to fail. */
function cases({ cases: judged }: Checked, policy: Policy): LimitOutcome[] {
  const named = new Map(Object.entries(policy.cases ?? {}));
  if (policy.cases && judged.length === 0) return [noData('cases', 'cases', 'at least 1', 'No case was run.')];
  const absent = [...named].filter(([name, wanted]) => wanted === 'pass' && !judged.some((each) => each.case === name));
  return [
    ...judged.map(({ case: key, verdict, reason }): LimitOutcome => {
      const excused = named.get(key) === 'fail';
      const outcome = { table: 'cases', key, measured: verdict, limit: excused ? 'may fail' : 'pass' };
      return { ...outcome, verdict: excused ? 'pass' : verdict, reason: verdict === 'pass' ? undefined : reason };
    }),
    ...absent.map(([name]) => noData('cases', name, 'pass', 'This case was not run.')),
  ];
}

function regression(run: Checked, baseline: Checked | undefined, { regression: tolerances }: Policy): LimitOutcome[] {
  if (!tolerances) return [];
  if (!baseline)
    return [
      noData(
        'regression',
        'baseline',
        'given',
        'Give one with --baseline, or leave this table out with --no-baseline.',
      ),
    ];
  const outcomes = run.reports.flatMap((report) => regressionOutcomes(baseline.reports, report, tolerances));
  return outcomes.length > 0
    ? outcomes
    : [noData('regression', 'turns', 'at least 1', 'The run has nothing that this table limits.')];
}

export function checkRun(run: Checked, policy: Policy, baseline?: Checked): CheckResult {
  const judged = [...cases(run, policy), ...latency(run, policy), ...regression(run, baseline, policy)];
  const limits =
    judged.length > 0 ? judged : [noData('policy', 'limits', 'at least 1', 'No limit applies to this run.')];
  return {
    schema: 'turnscope-check/1',
    verdict: worstVerdict(limits),
    subject: [...new Set(run.reports.map(({ subject }) => subject.sut_identifier))].join(', '),
    turns: run.reports.map((report) => {
      const { n_attempted, n_reported, n_discarded } = report.results;
      return { profile: profileOf(report), n_attempted, n_reported, n_discarded };
    }),
    limits,
  };
}
