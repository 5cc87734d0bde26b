import type { Refusal } from '../../../engine/capture/source.ts';
import { InputError, validated } from '../../../engine/errors.ts';
import { type Comparison, compareRuns, profileOf } from '../../../engine/report/compare.ts';
import type { AnalyzeEvent } from '../analyze-options.ts';
import type { Job } from '../job.ts';
import { type CompareOptions, compareOptionsSchema } from './options.ts';
import { type AnyFindings, anyFindings, twoSides } from './sources.ts';

export interface CompareResult {
  /** One for each network profile that both sides have. */
  readonly comparisons: readonly Comparison[];
  readonly refusals: readonly Refusal[];
}

const profilesOf = ({ reports }: AnyFindings): string => [...new Set(reports.map(profileOf))].join(', ') || 'no turns';

export const compare: Job<CompareOptions, AnalyzeEvent, CompareResult> = async (input, control) => {
  const options = validated(compareOptionsSchema, input, 'compare');
  const sides = await twoSides(options.a, options.b);
  const a = await anyFindings(sides[0], control);
  const b = await anyFindings(sides[1], control);
  const comparisons = compareRuns(a.reports, b.reports);
  if (comparisons.length === 0)
    throw new InputError(`A has ${profilesOf(a)} and B has ${profilesOf(b)}. Measure both under one network profile.`);
  const compared = new Set(comparisons.flatMap(({ profile }) => profile.split(' against ')));
  const leftOut = ({ reports }: AnyFindings, path: string): Refusal[] =>
    [...new Set(reports.map(profileOf))]
      .filter((profile) => !compared.has(profile))
      .map((profile) => ({ path, reason: `Only ${path} has the ${profile} profile, so that is not compared.` }));
  const unmatched = [a, b].flatMap((side, at) => leftOut(side, sides[at].paths.join(', ')));
  return { comparisons, refusals: [...a.refusals, ...b.refusals, ...unmatched] };
};
