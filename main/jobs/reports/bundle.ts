// Makes evidence bundles and opens them. Both derive the figures in the same way, from the bundle's own files.
import { copyFileSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { findInputs } from '../../../engine/capture/inputs.ts';
import { InputError, validated } from '../../../engine/errors.ts';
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
import { readText } from '../../../engine/report/read-file.ts';
import { idFrom } from '../../../engine/stimuli/load.ts';
import { withScratchFolder } from '../../../native/scratch.ts';
import { analyze } from '../analyze.ts';
import { type AnalyzeEvent, analyzeOptionsSchema, type CheckedAnalyzeOptions } from '../analyze-options.ts';
import type { JobControl } from '../job.ts';

const BUNDLE_FORMAT = 'turnscope-bundle/1';

const recipeSchema = z.object({
  format: z.literal(BUNDLE_FORMAT, `must be ${BUNDLE_FORMAT}. If a newer Turnscope wrote it, upgrade.`),
  // A stranger chooses no path to read or write.
  options: z.object(analyzeOptionsSchema.shape).omit({ paths: true, pair: true, out: true }),
});

/** What `analyze` must be given to derive the figures of an unpacked bundle. */
function sourceIn(folder: string): CheckedAnalyzeOptions {
  const evidence = join(folder, EVIDENCE_FOLDER);
  const recipe = parseJson(readText(join(folder, RECIPE_FILE), 1), RECIPE_FILE);
  const { options } = validated(recipeSchema, recipe, RECIPE_FILE);
  if (!existsSync(evidence)) throw new InputError('It holds no captures.');
  const paths = readdirSync(evidence).sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  return { ...options, pair: false, paths: paths.map((name) => join(evidence, name)) };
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
async function gatherEvidence(
  { paths, pair, ...options }: CheckedAnalyzeOptions,
  evidence: string,
  control: JobControl<AnalyzeEvent>,
): Promise<typeof options> {
  const { inputs, others } = await findInputs(paths, pair);
  const traces = others.filter(({ named }) => named);
  mkdirSync(evidence);
  for (const [at, { path }] of traces.entries())
    copyFileSync(path, join(evidence, `trace-${at + 1}-${idFrom(basename(path))}`));
  if (inputs.every(({ kind }) => kind === 'run' || kind === 'import')) {
    for (const [at, { path }] of inputs.entries()) copyRun(path, join(evidence, `${at + 1}`));
    return options;
  }
  // An import keeps the calls of a capture and none of its other traffic, and takes the choices in.
  await withScratchFolder(async (out) => {
    if ((await analyze({ ...options, paths, pair, out }, control)).folder) copyRun(out, join(evidence, '1'));
  });
  return { ...options, choices: {} };
}

export function makeBundle(
  source: CheckedAnalyzeOptions,
  provenance: Provenance,
  control: JobControl<AnalyzeEvent>,
): Promise<Uint8Array> {
  return withScratchFolder(async (folder) => {
    const options = await gatherEvidence(source, join(folder, EVIDENCE_FOLDER), control);
    const recipe = { format: BUNDLE_FORMAT, ...provenance, options };
    writeFileSync(join(folder, RECIPE_FILE), `${JSON.stringify(recipe, undefined, 2)}\n`);
    const { reports } = await analyze(sourceIn(folder), control);
    control.signal.throwIfAborted();
    writeFileSync(join(folder, REPORT_FILE), reportsJson(reports));
    return packBundle(folder);
  });
}
