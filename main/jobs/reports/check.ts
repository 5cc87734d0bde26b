import { caseNamed } from '../../../engine/cases/cases.ts';
import { InputError, validated } from '../../../engine/errors.ts';
import { readText } from '../../../engine/read-file.ts';
import { checkRun } from '../../../engine/report/check/check.ts';
import type { CheckResult } from '../../../engine/report/check/outcome.ts';
import { parsePolicy } from '../../../engine/report/check/policy.ts';
import type { AnyReport } from '../../../engine/report/foreign.ts';
import type { AnalyzeEvent, CheckedAnalyzeOptions } from '../analyze-options.ts';
import type { Job, JobControl } from '../job.ts';
import { type CheckOptions, checkOptionsSchema } from './options.ts';
import { anyFindings, twoSides } from './sources.ts';

/** A call that cannot be read might be the slow one, so nothing is judged without it. */
async function whole(source: CheckedAnalyzeOptions, control: JobControl<AnalyzeEvent>): Promise<readonly AnyReport[]> {
  const { refusals, reports } = await anyFindings(source, control);
  if (refusals.length > 0) throw new InputError(refusals[0].reason);
  return reports;
}

export const check: Job<CheckOptions, AnalyzeEvent, CheckResult> = async (input, control) => {
  const { source, policy: path, baseline } = validated(checkOptionsSchema, input, 'check');
  const policy = parsePolicy(readText(path, 1), path);
  for (const name of Object.keys(policy.cases ?? {})) caseNamed(name);
  if (baseline && !policy.regression && !policy.cases)
    throw new InputError(`${path} sets no limit against a baseline. Add a table [regression] with latency = 50.`);
  if (!baseline) {
    return checkRun(await whole(source, control), baseline === false ? { ...policy, regression: undefined } : policy);
  }
  const [now, before] = await twoSides(source, baseline);
  return checkRun(await whole(now, control), policy, await whole(before, control));
};
