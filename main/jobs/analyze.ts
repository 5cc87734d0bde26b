// Runs, captures, recordings and traces in, reports out. A live run ends with this too, so its report can always be re-derived.

import { join } from 'node:path';
import { findInputs, type Input } from '../../engine/capture/inputs.ts';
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
import type { Holding } from './analyze-tasks.ts';
import { forEachInput } from './analyze-threads.ts';
import { keepTraces, withTraces } from './analyze-traces.ts';
import type { JobControl } from './job.ts';

type Control = JobControl<AnalyzeEvent> & Holding;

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

async function judgeImported(
  folder: string,
  inputs: readonly Input[],
  options: CheckedAnalyzeOptions,
  control: Control,
): Promise<AnalyzeResult> {
  const { importInto } = await import('./analyze-import.ts');
  const { kept, refusals } = await importInto(folder, inputs, options, control);
  if (!kept) return { reports: [], refusals };
  // The folder has taken the choices in.
  const judged = await judgeAll([{ kind: 'import', path: folder }], { ...options, choices: {} }, control);
  return { ...judged, folder, refusals: [...refusals, ...judged.refusals] };
}

async function keep(folder: string, result: AnalyzeResult, { signal }: Control): Promise<AnalyzeResult> {
  const { reports, traces = [] } = result;
  if (result.folder === undefined) {
    if (reports.length + traces.length === 0) return result;
    (await import('./analyze-import.ts')).makeOutFolder(folder);
  }
  keepTraces(folder, traces);
  if (reports.length > 0 && !signal.aborted) writeWhole(join(folder, 'report.json'), reportsJson(reports));
  return { ...result, folder };
}

export async function analyze(given: AnalyzeOptions, control: Control): Promise<AnalyzeResult> {
  const options = validated(analyzeOptionsSchema, given, 'analyze');
  const found = await findInputs(options.paths, options.pair);
  const { out } = options;
  const judged = await (out && found.inputs.some(({ kind }) => kind !== 'run')
    ? judgeImported(out, found.inputs, options, control)
    : judgeAll(found.inputs, options, control));
  const result = await withTraces(judged, found, options, control.signal);
  const refusals = [...found.refusals, ...result.refusals];
  if (found.inputs.length + refusals.length === 0 && !result.traces) {
    const path = options.paths.join(', ');
    refusals.push({ path, reason: `There is no run, capture, recording or trace in ${path}. Check the path.` });
  }
  return { ...(out ? await keep(out, result, control) : result), refusals };
}
