// The analyze job's work on traces: reading them, and laying them over the measured turns.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Found, findInputs, refusalOf } from '../../engine/capture/inputs.ts';
import { openPaths, tracksOfCall } from '../../engine/capture/open.ts';
import type { Opened, Refusal } from '../../engine/capture/source.ts';
import type { CallTracks } from '../../engine/capture/track.ts';
import { InputError } from '../../engine/errors.ts';
import type { Report } from '../../engine/report/schema.ts';
import type { TraceOptions } from '../../engine/traces/options.ts';
import type { Trace } from '../../engine/traces/schema.ts';
import { writeWhole } from '../../native/files.ts';
import type { AnalyzeResult, CheckedAnalyzeOptions } from './analyze-options.ts';

/** In a run folder. Its traces are joined to the run whenever that is analysed. */
export const KEPT_TRACES = 'traces.jsonl';

interface Read {
  readonly traces: Trace[];
  readonly refusals: Refusal[];
}

export function keepTraces(folder: string, traces: readonly Trace[]): void {
  if (traces.length > 0)
    writeWhole(join(folder, KEPT_TRACES), traces.map((each) => `${JSON.stringify(each)}\n`).join(''));
}

/** What only lay in a folder is left out without a word, if it is no trace. */
async function tracesIn(files: Found['others'], options: TraceOptions, signal: AbortSignal): Promise<Read> {
  const [{ readTraces }, { traceInputs }] = await Promise.all([
    import('../../engine/traces/read-traces.ts'),
    import('../../engine/traces/sources.ts'),
  ]);
  const inputs = traceInputs(files);
  const { traces, unread } = await readTraces(inputs, options, signal);
  const named = new Set(inputs.filter((input) => input.named).map(({ name }) => name));
  const told = unread.filter(({ name, damaged }) => damaged || named.has(name));
  return { traces, refusals: told.map(({ name, why }) => ({ path: name, reason: why })) };
}

/** Each report takes each trace that fits it. A trace that fits none is a misfit. */
async function joinAll(
  measured: readonly Report[],
  traces: readonly Trace[],
  loadCall: (report: Report, call: number) => Promise<CallTracks>,
): Promise<{ reports: Report[]; misfits: Refusal[] }> {
  const { joinTrace } = await import('../../engine/traces/waterfalls/join.ts');
  const reports = [...measured];
  const misfits: Refusal[] = [];
  for (const trace of traces) {
    const refused: Refusal[] = [];
    for (const [at, report] of reports.entries()) {
      try {
        reports[at] = await joinTrace(report, trace, (call) => loadCall(report, call));
      } catch (error) {
        const { path, reason } = refusalOf(trace.files[0], error);
        refused.push({ path, reason: `${path} was not joined to the measured turns. ${reason}` });
      }
    }
    if (refused.length === reports.length) misfits.push(...refused.slice(0, 1));
  }
  return { reports, misfits };
}

async function filesToJoin(paths: readonly string[]): Promise<Found['others']> {
  const { inputs, others, refusals } = await findInputs(paths);
  if (refusals.length > 0) throw new InputError(refusals[0].reason);
  if (inputs.length > 0) throw new InputError(`--trace takes a trace, and ${inputs[0].path} is none.`);
  return others;
}

/** Adds the traces among the inputs to what was judged, and joins those that fit. */
export async function withTraces(
  judged: AnalyzeResult,
  { inputs, others }: Found,
  options: CheckedAnalyzeOptions,
  signal: AbortSignal,
): Promise<AnalyzeResult> {
  const kept = inputs.map(({ path }) => ({ path: join(path, KEPT_TRACES), named: true }));
  const files = [...kept.filter(({ path }) => existsSync(path)), ...others, ...(await filesToJoin(options.joins))];
  if (files.length + options.joins.length === 0 || signal.aborted) return judged;
  const { traces, refusals } = await tracesIn(files, options.trace, signal);
  let opened: Promise<Opened> | undefined;
  const { reports, misfits } = await joinAll(judged.reports, traces, async (report, call) => {
    opened ??= judged.folder ? openPaths([judged.folder]) : openPaths(options.paths, options.choices, options.pair);
    return tracksOfCall(await opened, report, call);
  }).finally(async () => (await opened)?.close());
  if (options.joins.length > 0 && (refusals.length > 0 || misfits.length === traces.length)) {
    throw new InputError(
      [...refusals, ...misfits].at(0)?.reason ?? `There is no trace in ${options.joins.join(', ')}.`,
    );
  }
  const all = [...judged.refusals, ...refusals, ...misfits];
  return { ...judged, reports, refusals: all, ...(traces.length > 0 && { traces }) };
}
