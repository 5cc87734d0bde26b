// Runs, captures and recordings that are open in the window, which asks for their calls one at a time.
import { rmSync } from 'node:fs';
import * as z from 'zod';
import { analysisSettingsSchema } from '../../engine/analysis/settings.ts';
import { HeldInputs } from '../../engine/capture/held-inputs.ts';
import { findInputs, type Input } from '../../engine/capture/inputs.ts';
import { isRunFolder } from '../../engine/capture/run-folder.ts';
import type { CallTracks } from '../../engine/capture/track.ts';
import { sendInPieces, type TrackPiece } from '../../engine/capture/track-pieces.ts';
import { InputError, validated } from '../../engine/errors.ts';
import { isBundleName } from '../../engine/report/bundle/name.ts';
import type { Report } from '../../engine/report/schema.ts';
import { homeFolder, homePath } from '../../native/home.ts';
import { analyze } from './analyze.ts';
import {
  type AnalyzeEvent,
  type AnalyzeOptions,
  type AnalyzeResult,
  analyzeOptionsSchema,
  type CheckedAnalyzeOptions,
} from './analyze-options.ts';
import type { Job } from './job.ts';

interface OpenRun {
  readonly options: CheckedAnalyzeOptions;
  readonly reports: readonly Report[];
  readonly inputs: readonly Input[];
  readonly held: HeldInputs;
}

interface OpenResult extends AnalyzeResult {
  readonly handle: string;
  /** Every path is a run folder or a bundle, so there is nothing to import. */
  readonly isStored: boolean;
}

const handleSchema = z.object({ handle: z.uuid() });
const callSchema = handleSchema.extend({ report: z.int().nonnegative(), call: z.int().positive() });
const rejudgeSchema = handleSchema.extend({ settings: analysisSettingsSchema });

/** More than these open sooner on several threads, and are held only once the user looks into them. */
const MOST_INPUTS_HELD_AT_ONCE = 4;

const open = new Map<string, OpenRun>();

/** Where each open bundle lies unpacked, under its handle. What a killed process left there goes at the next start. */
const UNPACKED = 'opened';
const removeUnpacked = (...handle: string[]): void =>
  rmSync(homePath(UNPACKED, ...handle), { recursive: true, force: true });
removeUnpacked();

async function unpacked(options: CheckedAnalyzeOptions, handle: string): Promise<CheckedAnalyzeOptions> {
  if (!options.paths.some(isBundleName)) return options;
  return (await import('./reports/sources.ts')).unpackedInto(homeFolder(UNPACKED, handle), options);
}

function runOf(handle: string): OpenRun {
  const run = open.get(handle);
  if (!run) throw new InputError('The process that held this run has ended. Close the run, and open it again.');
  return run;
}

export const openRun: Job<AnalyzeOptions, AnalyzeEvent, OpenResult> = async (input, control) => {
  const given = { ...validated(analyzeOptionsSchema, input, 'analyze'), out: undefined };
  const handle = crypto.randomUUID();
  let held: HeldInputs | undefined;
  try {
    const options = await unpacked(given, handle);
    const { inputs } = await findInputs(options.paths, options.pair);
    held = new HeldInputs(options.choices);
    const result = await analyze(options, inputs.length > MOST_INPUTS_HELD_AT_ONCE ? control : { ...control, held });
    // What was finished before a stop would pass for the whole.
    control.signal.throwIfAborted();
    open.set(handle, { options, reports: result.reports, inputs, held });
    return { ...result, handle, isStored: given.paths.every((path) => isRunFolder(path) || isBundleName(path)) };
  } catch (error) {
    held?.close();
    removeUnpacked(handle);
    throw error;
  }
};

export const loadCall: Job<z.input<typeof callSchema>, TrackPiece, CallTracks> = async (input, { progress }) => {
  const { handle, report, call } = validated(callSchema, input, 'Call');
  const { held, inputs, reports } = runOf(handle);
  return sendInPieces(await held.tracksOf(inputs, reports[report], call), progress);
};

export const rejudge: Job<z.input<typeof rejudgeSchema>, AnalyzeEvent, Report[]> = async (input, control) => {
  const { handle, settings } = validated(rejudgeSchema, input, 'What if');
  const { options, held } = runOf(handle);
  const changed = { ...options, settings, playoutMs: undefined, variant: undefined };
  return (await analyze(changed, { ...control, held })).reports;
};

export async function closeRun(input: z.input<typeof handleSchema>): Promise<void> {
  const { handle } = validated(handleSchema, input, 'Close');
  open.get(handle)?.held.close();
  open.delete(handle);
  removeUnpacked(handle);
}
