// Makes evidence bundles and opens them. Both derive the figures in the same way, from the bundle's own files.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { findInputs } from '../../../engine/capture/inputs.ts';
import { InputError, validated } from '../../../engine/errors.ts';
import { readText } from '../../../engine/read-file.ts';
import {
  copyRun,
  EVIDENCE_FOLDER,
  packBundle,
  RECIPE_FILE,
  REPORT_FILE,
  unpackBundle,
} from '../../../engine/report/bundle/contents.ts';
import { parseJson, reportsJson } from '../../../engine/report/json.ts';
import type { Provenance } from '../../../engine/report/provenance.ts';
import type { Trace } from '../../../engine/traces/schema.ts';
import { withScratchFolder } from '../../../native/scratch.ts';
import { analyze } from '../analyze.ts';
import { type AnalyzeEvent, analyzeOptionsSchema, type CheckedAnalyzeOptions } from '../analyze-options.ts';
import { keepTraces } from '../analyze-traces.ts';
import type { JobControl } from '../job.ts';

const BUNDLE_FORMAT = 'turnscope-bundle/1';

/** How evidence is judged. These are listed one by one, so that a stranger never chooses a path to read or write. */
const judgingSchema = z
  .object(analyzeOptionsSchema.shape)
  .pick({ choices: true, settings: true, playoutMs: true, variant: true, trace: true });
export type Judging = z.output<typeof judgingSchema>;

/** Only what is really set, so that two sets of options can be compared and merged. */
export function judgingOf(options: Partial<Judging>): Judging {
  return JSON.parse(JSON.stringify(judgingSchema.parse(options)));
}

const recipeSchema = z.object({
  format: z.literal(BUNDLE_FORMAT, `must be ${BUNDLE_FORMAT}. If a newer Turnscope wrote it, upgrade.`),
  options: judgingSchema,
});

/** What `analyze` must be given to derive the figures of an unpacked bundle. */
function sourceIn(folder: string): CheckedAnalyzeOptions {
  const evidence = join(folder, EVIDENCE_FOLDER);
  const recipe = parseJson(readText(join(folder, RECIPE_FILE), 1), RECIPE_FILE);
  const { options } = validated(recipeSchema, recipe, RECIPE_FILE);
  if (!existsSync(evidence)) throw new InputError('It holds no captures.');
  const paths = readdirSync(evidence).sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  return { ...options, pair: false, joins: [], paths: paths.map((name) => join(evidence, name)) };
}

export interface OpenBundle {
  readonly source: CheckedAnalyzeOptions;
  /** The files that differ from the bundle's own list of them. */
  readonly changed: readonly string[];
}

export function openBundle(zip: Buffer, folder: string): OpenBundle {
  const changed = unpackBundle(zip, folder);
  return { changed, source: sourceIn(folder) };
}

/** Gives the options that are left to apply to the evidence. */
async function gatherCalls(
  source: CheckedAnalyzeOptions,
  evidence: string,
  control: JobControl<AnalyzeEvent>,
): Promise<Judging> {
  const { inputs } = await findInputs(source.paths, source.pair);
  if (inputs.every(({ kind }) => kind === 'run' || kind === 'import')) {
    for (const [at, { path }] of inputs.entries()) copyRun(path, join(evidence, `${at + 1}`));
    return judgingOf(source);
  }
  // An import keeps the calls of a capture and none of its other traffic, and takes the choices in.
  await withScratchFolder(async (out) => {
    if ((await analyze({ ...source, out }, control)).folder) copyRun(out, join(evidence, '1'));
  });
  return judgingOf({ ...source, choices: {} });
}

/** Traces go in as Turnscope read them, since an agent's own logs may hold secrets. */
export function makeBundle(
  { source, traces = [] }: { source: CheckedAnalyzeOptions; traces?: readonly Trace[] },
  provenance: Provenance,
  control: JobControl<AnalyzeEvent>,
): Promise<Uint8Array> {
  return withScratchFolder(async (folder) => {
    const evidence = join(folder, EVIDENCE_FOLDER);
    mkdirSync(evidence);
    keepTraces(evidence, traces);
    const options = await gatherCalls(source, evidence, control);
    const recipe = { format: BUNDLE_FORMAT, ...provenance, options };
    writeFileSync(join(folder, RECIPE_FILE), `${JSON.stringify(recipe, undefined, 2)}\n`);
    const { reports } = await analyze(sourceIn(folder), control);
    control.signal.throwIfAborted();
    writeFileSync(join(folder, REPORT_FILE), reportsJson(reports));
    return packBundle(folder);
  });
}
