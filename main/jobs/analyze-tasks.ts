// The work on one run or file. It takes and gives plain data, so any thread can do it.

import { join } from 'node:path';
import { analyseCall } from '../../engine/analysis/analyse-call.ts';
import { type AnalysisSettings, STANDARD_SETTINGS } from '../../engine/analysis/settings.ts';
import { answersIn } from '../../engine/barge-in/answers.ts';
import type { Choices } from '../../engine/capture/choices.ts';
import { streamFindings } from '../../engine/capture/findings.ts';
import { callRefusal } from '../../engine/capture/foreign/file.ts';
import type { ImportedFile } from '../../engine/capture/foreign/import-folder.ts';
import { foreignSources } from '../../engine/capture/foreign/sources.ts';
import type { HeldInputs } from '../../engine/capture/held-inputs.ts';
import { type Input, refusalOf } from '../../engine/capture/inputs.ts';
import { openForeign, openInput } from '../../engine/capture/open.ts';
import type { LoadedCall, Refusal, Source, SourceCall } from '../../engine/capture/source.ts';
import { InputError } from '../../engine/errors.ts';
import { buildReports } from '../../engine/report/build.ts';
import { callRecord, type JudgedCall } from '../../engine/report/context.ts';
import type { Report } from '../../engine/report/schema.ts';
import { counted } from '../../engine/report/words.ts';
import { gatherEvidence } from '../../engine/traces/waterfalls/evidence.ts';
import type { CheckedAnalyzeOptions } from './analyze-options.ts';
import type { JobControl } from './job.ts';

/** With `held`, the work is done in this thread, on calls that stay decoded. */
export interface Holding {
  readonly held?: HeldInputs;
}

/** Progress is the share of the task that is done. */
type TaskControl = JobControl<number> & Holding;

export interface Task {
  readonly input: Input;
  readonly index: number;
  readonly options: CheckedAnalyzeOptions;
}

export interface Judged {
  readonly reports: Report[];
  readonly refusals: Refusal[];
}

export interface Imported {
  /** Their calls lie in the folder under the names that `draftName` gives. */
  readonly files: ImportedFile[];
  readonly choices: Choices;
  readonly refusals: Refusal[];
}

export function draftName(task: number, call: number): string {
  return `calls/${task}-${call}.part`;
}

function settingsFor(source: Source, { settings, playoutMs, variant }: CheckedAnalyzeOptions): AnalysisSettings {
  const base = settings ?? {
    ...STANDARD_SETTINGS,
    playout_target_ms: source.playoutMs ?? STANDARD_SETTINGS.playout_target_ms,
  };
  return {
    ...base,
    playout_target_ms: playoutMs ?? base.playout_target_ms,
    headline_variant: variant ?? base.headline_variant,
  };
}

async function judgeCall(
  call: SourceCall,
  settings: AnalysisSettings,
): Promise<JudgedCall & Pick<LoadedCall, 'notes'>> {
  const { tracks, record, verdict, notes } = await call.load();
  const analysis = analyseCall(tracks, settings);
  if (record.caller !== undefined && analysis.turns.length === 0)
    throw new InputError(
      `The caller (${record.caller}) asks nothing: no stretch of talk on that side waits for an answer. If the sides are the other way round, add --swap.`,
    );
  const findings = tracks.playedOut || tracks.untimed ? undefined : streamFindings(tracks.agent);
  return {
    record: { ...callRecord(tracks, analysis), findings, ...record },
    analysis,
    evidence: gatherEvidence(tracks, analysis),
    answers: tracks.script?.interjections && answersIn(tracks, settings),
    verdict,
    notes,
    captures: await call.captures(),
  };
}

async function judge({ input, options }: Task, { signal, progress, held }: TaskControl): Promise<Judged> {
  const opened = await (held?.open(input, signal) ?? openInput(input, options.choices, signal));
  const total = opened.sources.reduce((sum, { calls }) => sum + calls.length, 0);
  const result: Judged = { reports: [], refusals: [...opened.refusals] };
  let done = 0;
  try {
    for (const source of opened.sources) {
      const settings = settingsFor(source, options);
      const judged: Awaited<ReturnType<typeof judgeCall>>[] = [];
      for (const call of source.calls) {
        signal.throwIfAborted();
        try {
          judged.push(await judgeCall(call, settings));
        } catch (error) {
          result.refusals.push(callRefusal(input.path, call.call, refusalOf(input.path, error).reason));
        }
        progress(++done / total);
      }
      const unread = source.calls.length - judged.length;
      const notes = [...(source.context.notes ?? []), ...new Set(judged.flatMap((call) => call.notes ?? []))];
      if (unread > 0)
        notes.push(`${counted(unread, 'call')} could not be measured, and none of their turns is counted.`);
      if (judged.length > 0 || unread === 0)
        result.reports.push(...buildReports({ ...source.context, notes }, judged, settings));
    }
    return result;
  } finally {
    opened.close();
  }
}

async function store({ input, index, options }: Task, { signal }: TaskControl): Promise<Imported> {
  const opened = await openForeign(input, options.choices, signal).catch((error) => refusalOf(input.path, error));
  if ('reason' in opened) return { files: [], choices: options.choices, refusals: [opened] };
  const result: Imported = { files: [], choices: opened.choices, refusals: [] };
  try {
    for (const file of opened.files) {
      const { refusals } = foreignSources(file, opened.choices);
      const refused = new Set(refusals.map(({ call }) => call));
      const calls = file.calls.filter(({ call }) => !refused.has(call));
      for (const { call, store } of calls) {
        signal.throwIfAborted();
        await store(join(options.out ?? '', draftName(index, call)));
      }
      result.refusals.push(...refusals);
      const { source, notes } = file;
      if (calls.length > 0)
        result.files.push({ source, notes, calls: calls.map(({ call, facts }) => ({ call, ...facts })) });
    }
    return result;
  } finally {
    for (const file of opened.files) file.close();
  }
}

export const TASKS = { analysing: judge, importing: store };
export type TaskName = keyof typeof TASKS;
export type TaskResult<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
