// Runs, captures and recordings in, reports out. A live run ends with this too, so its report can always be re-derived.
import { join } from 'node:path';
import { findInputs, type Input } from '../../engine/capture/inputs.ts';
import { NOT_A_SOURCE } from '../../engine/capture/open.ts';
import { type Refusal, repeatRefusal } from '../../engine/capture/source.ts';
import { validated } from '../../engine/errors.ts';
import { reportsJson } from '../../engine/report/json.ts';
import { poolComparable, poolRuns } from '../../engine/report/pool.ts';
import type { Report } from '../../engine/report/schema.ts';
import { writeWhole } from '../../native/files.ts';
import {
  type AnalyzeEvent,
  type AnalyzeOptions,
  type AnalyzeResult,
  analyzeOptionsSchema,
  type CheckedAnalyzeOptions,
} from './analyze-options.ts';
import { forEachInput } from './analyze-threads.ts';
import type { Job, JobControl } from './job.ts';

type Control = JobControl<AnalyzeEvent>;

async function judgeAll(
  inputs: readonly Input[],
  options: CheckedAnalyzeOptions,
  control: Control,
): Promise<AnalyzeResult> {
  const runs: Report[][] = [];
  const found: Report[] = [];
  const refusals: Refusal[] = [];
  const seen = new Set<string>();
  for (const { task, result } of await forEachInput('analysing', inputs, options, control)) {
    const fresh = result.reports.filter(({ sources }) => !seen.has(sources[0].id));
    for (const { sources } of fresh) seen.add(sources[0].id);
    refusals.push(...result.refusals);
    if (fresh.length < result.reports.length) refusals.push(repeatRefusal(task.input.path));
    if (task.input.kind !== 'run') found.push(...fresh);
    else if (fresh.length > 0) runs.push(fresh);
  }
  return { reports: [...poolRuns(runs), ...poolComparable(found)], refusals };
}

async function judgeInto(
  folder: string,
  inputs: readonly Input[],
  options: CheckedAnalyzeOptions,
  control: Control,
): Promise<AnalyzeResult> {
  const { importInto, makeOutFolder } = await import('./analyze-import.ts');
  let result: AnalyzeResult;
  if (inputs.every(({ kind }) => kind === 'run')) {
    result = await judgeAll(inputs, options, control);
    if (result.reports.length === 0) return result;
    makeOutFolder(folder);
  } else {
    const { kept, refusals } = await importInto(folder, inputs, options, control);
    if (!kept) return { reports: [], refusals };
    // The folder has taken the choices in.
    const judged = await judgeAll([{ kind: 'import', path: folder }], { ...options, choices: {} }, control);
    result = { ...judged, refusals: [...refusals, ...judged.refusals] };
  }
  if (!control.signal.aborted) writeWhole(join(folder, 'report.json'), reportsJson(result.reports));
  return { ...result, folder };
}

export const analyze: Job<AnalyzeOptions, AnalyzeEvent, AnalyzeResult> = async (given, control) => {
  const options = validated(analyzeOptionsSchema, given, 'analyze');
  const { inputs, others, refusals } = await findInputs(options.paths, options.pair);
  for (const { path, named } of others) if (named) refusals.push({ path, reason: `${path} ${NOT_A_SOURCE}.` });
  if (inputs.length + refusals.length === 0) {
    const path = options.paths.join(', ');
    refusals.push({ path, reason: `There is no run, capture or recording in ${path}. Check the path.` });
  }
  const result = await (options.out
    ? judgeInto(options.out, inputs, options, control)
    : judgeAll(inputs, options, control));
  return { ...result, refusals: [...refusals, ...result.refusals] };
};
