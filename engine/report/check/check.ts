// A run against a policy.

import { profileOf } from '../compare.ts';
import type { AnyReport } from '../foreign.ts';
import { kindOfRun, type RunKind } from '../schema.ts';
import { bargeInOutcomes } from './barge-in.ts';
import { caseOutcomes } from './cases.ts';
import { latencyOutcomes } from './latency.ts';
import { type CheckResult, type LimitOutcome, noData, worstVerdict } from './outcome.ts';
import { DEFAULT_LIMITS, type Policy } from './policy.ts';
import { regressionOutcomes } from './regression.ts';

type Reports = readonly AnyReport[];

const ofKind = (reports: Reports, kind: RunKind): Reports => reports.filter((report) => kindOfRun(report) === kind);

function latency(reports: Reports, policy: Policy): LimitOutcome[] {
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

function regression(run: Reports, baseline: Reports | undefined, { regression: tolerances }: Policy): LimitOutcome[] {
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
  const outcomes = run.flatMap((report) => regressionOutcomes(ofKind(baseline, kindOfRun(report)), report, tolerances));
  const limited = (kind: RunKind, key: string, wanted: boolean): LimitOutcome[] =>
    wanted && ofKind(run, kind).length === 0
      ? [noData('regression', key, 'at least 1', `There is no ${kind} run.`)]
      : [];
  const { 'barge-in': stopMs, ...clocks } = tolerances;
  return [
    ...outcomes,
    ...limited('measure', 'turns', Object.keys(clocks).length > 0),
    ...limited('barge-in', 'barge-in', stopMs !== undefined),
  ];
}

export function checkRun(run: Reports, policy: Policy, baseline?: Reports): CheckResult {
  const measured = ofKind(run, 'measure');
  const judged = [
    ...caseOutcomes(run, policy, baseline ?? []),
    ...latency(measured, policy),
    ...bargeInOutcomes(run, policy),
    ...regression(run, baseline, policy),
  ];
  const limits =
    judged.length > 0 ? judged : [noData('policy', 'limits', 'at least 1', 'No limit applies to this run.')];
  return {
    schema: 'turnscope-check/1',
    verdict: worstVerdict(limits),
    subject: [...new Set(run.map(({ subject }) => subject.sut_identifier))].join(', '),
    turns: measured.map((report) => {
      const { n_attempted, n_reported, n_discarded } = report.results;
      return { profile: profileOf(report), n_attempted, n_reported, n_discarded };
    }),
    limits,
  };
}
