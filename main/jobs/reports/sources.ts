// What export, compare and check work on: whatever `analyze` reads, and also JSON reports and evidence bundles.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { amended } from '../../../engine/capture/choices.ts';
import { headOf } from '../../../engine/capture/file-bytes.ts';
import { InputError, validated } from '../../../engine/errors.ts';
import { readBytes, readText } from '../../../engine/read-file.ts';
import { REPORT_FILE } from '../../../engine/report/bundle/contents.ts';
import { isZip, MOST_MB } from '../../../engine/report/bundle/zip.ts';
import { type AnyReport, anyReportSchema } from '../../../engine/report/foreign.ts';
import { LARGEST_REPORT_MB, parseReports } from '../../../engine/report/json.ts';
import { poolRuns } from '../../../engine/report/pool.ts';
import { reportSchema } from '../../../engine/report/schema.ts';
import { withScratchFolder } from '../../../native/scratch.ts';
import { analyze } from '../analyze.ts';
import {
  type AnalyzeEvent,
  type AnalyzeOptions,
  type AnalyzeResult,
  analyzeOptionsSchema,
  type CheckedAnalyzeOptions,
} from '../analyze-options.ts';
import type { Holding } from '../analyze-tasks.ts';
import { KEPT_TRACES } from '../analyze-traces.ts';
import type { Job, JobControl } from '../job.ts';
import { type Judging, judgingOf, openBundle } from './bundle.ts';

type Control = JobControl<AnalyzeEvent> & Holding;

export interface Sources {
  /** All that has captures. Its paths may be none. */
  readonly raw: CheckedAnalyzeOptions;
  readonly reportFiles: readonly { readonly path: string; readonly text: string }[];
}

const FORMAT_NAME = /"mrl-report\\?\//;

/** A trace is JSON too, and may be larger, so a report is known by the name of its format, wherever that stands. */
function reportText(path: string, head: Buffer): string | undefined {
  if (isZip(head)) return undefined;
  const mayBeOne = /^\s*[[{]/.test(head.toString()) && statSync(path).size <= LARGEST_REPORT_MB * 2 ** 20;
  if (!mayBeOne && !FORMAT_NAME.test(head.toString())) return undefined;
  const text = readText(path, LARGEST_REPORT_MB);
  return FORMAT_NAME.test(text) ? text : undefined;
}

/** `analyze --out` of live runs leaves a folder with a report and no calls in it. */
function reportOrSelf(path: string): string {
  if (!statSync(path).isDirectory() || !existsSync(join(path, REPORT_FILE))) return path;
  const isBare = readdirSync(path).every((name) => [REPORT_FILE, KEPT_TRACES].includes(name) || name.startsWith('.'));
  return isBare ? join(path, REPORT_FILE) : path;
}

/** `text` is given for a finished report. */
async function readSource(named: string): Promise<{ path: string; head: Buffer; text: string | undefined }> {
  const path = reportOrSelf(named);
  const head = statSync(path).isFile() ? await headOf(path) : Buffer.alloc(0);
  return { path, head, text: reportText(path, head) };
}

function unbundled(path: string, folder: string): CheckedAnalyzeOptions {
  const zip = readBytes(path, MOST_MB);
  try {
    const { source, changed } = openBundle(zip, folder);
    if (changed.length > 0) throw new InputError(`${changed[0]} Ask the sender for the bundle again.`);
    return source;
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${path}: ${error.message}`) : error;
  }
}

/** Bundles are unpacked into `scratch`. */
async function sourcesIn(scratch: string, given: CheckedAnalyzeOptions): Promise<Sources> {
  const paths: string[] = [];
  const reportFiles: Sources['reportFiles'][number][] = [];
  const recipes: Judging[] = [];
  for (const [at, named] of given.paths.entries()) {
    const { path, head, text } = await readSource(named);
    if (text !== undefined) reportFiles.push({ path, text });
    else {
      const bundle = isZip(head) ? unbundled(path, join(scratch, `${at}`)) : undefined;
      paths.push(...(bundle?.paths ?? [path]));
      recipes.push(judgingOf(bundle ?? {}));
    }
  }
  const [recipe = judgingOf({})] = recipes;
  const own = judgingOf(given);
  if (recipes.some((other) => !isDeepStrictEqual(other, recipe)))
    throw new InputError('A bundle among these was made with other options than the rest. Take it by itself.');
  if (reportFiles.length > 0 && (given.joins.length > 0 || !isDeepStrictEqual(own, judgingOf({}))))
    throw new InputError(`${reportFiles[0].path} is a finished report. To judge it in another way, give its run.`);
  const [choices, trace] = [amended(recipe.choices, own.choices), { ...recipe.trace, ...own.trace }];
  return { raw: { ...recipe, ...own, choices, trace, pair: given.pair, joins: given.joins, paths }, reportFiles };
}

/** Bundles stay unpacked for as long as `use` runs. */
export function withSources<Result>(
  given: CheckedAnalyzeOptions,
  use: (sources: Sources) => Promise<Result>,
): Promise<Result> {
  return withScratchFolder(async (scratch) => use(await sourcesIn(scratch, given)));
}

/** The options under which `analyze` reads the bundles among the paths. */
export async function unpackedInto(scratch: string, given: CheckedAnalyzeOptions): Promise<CheckedAnalyzeOptions> {
  const { raw, reportFiles } = await sourcesIn(scratch, given);
  return { ...raw, paths: [...raw.paths, ...reportFiles.map(({ path }) => path)], out: given.out };
}

export const analyzeBundles: Job<AnalyzeOptions, AnalyzeEvent, AnalyzeResult> = (input, control) =>
  withScratchFolder(async (scratch) =>
    analyze(await unpackedInto(scratch, validated(analyzeOptionsSchema, input, 'analyze')), control),
  );

async function isFinished({ paths }: CheckedAnalyzeOptions): Promise<boolean> {
  for (const path of paths) if ((await readSource(path)).text === undefined) return false;
  return true;
}

/**
 * Two sides that were given the same options. Where only one has captures, the options are its own, so that a run can
 * be judged as a finished report was. What then differs between the two is named by the comparison.
 */
export async function twoSides(...sides: CheckedAnalyzeOptions[]): Promise<CheckedAnalyzeOptions[]> {
  const finished = await Promise.all(sides.map(isFinished));
  if (finished.every(Boolean)) return sides;
  return sides.map((side, at) => (finished[at] ? analyzeOptionsSchema.parse({ paths: side.paths }) : side));
}

/** Everything pooled. It rejects where the job was stopped, since part of a run must not pass for the whole. */
export async function findingsOf({ raw, reportFiles }: Sources, control: Control): Promise<AnalyzeResult> {
  const found: AnalyzeResult = raw.paths.length > 0 ? await analyze(raw, control) : { reports: [], refusals: [] };
  control.signal.throwIfAborted();
  const stated = reportFiles.map(({ path, text }) => parseReports(reportSchema, text, path));
  const runs = [found.reports, ...stated].filter((reports) => reports.length > 0);
  if (runs.length === 0 && !found.traces && found.refusals.length > 0) throw new InputError(found.refusals[0].reason);
  return { ...found, reports: runs.length > 1 ? poolRuns(runs) : runs.flat() };
}

export type AnyFindings = Omit<AnalyzeResult, 'reports'> & { readonly reports: readonly AnyReport[] };

/** The same, but a report that is given by itself may be any tool's. */
export function anyFindings(source: CheckedAnalyzeOptions, control: Control): Promise<AnyFindings> {
  return withSources(source, async (sources): Promise<AnyFindings> => {
    const [file] = sources.reportFiles;
    if (!file || source.paths.length > 1) return findingsOf(sources, control);
    return { reports: parseReports(anyReportSchema, file.text, file.path), refusals: [] };
  });
}
