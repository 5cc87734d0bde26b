// The sounds that ship in stimuli/, which scripts/make-stimuli.js makes.
import { readFileSync } from 'node:fs';
import * as z from 'zod';
import { packageFile } from '../../native/package-files.ts';
import { readWav } from '../audio/read-wav.ts';
import { InputError } from '../errors.ts';
import { sha256Of } from '../sha256.ts';
import { STIMULUS_KINDS, type StimulusKind, stimulusRecordSchema } from './record.ts';
import type { Stimulus } from './stimulus.ts';

const indexSchema = z.object({
  format: z.literal('turnscope-stimuli/1'),
  stimuli: z.array(stimulusRecordSchema.extend({ kind: z.enum(STIMULUS_KINDS), voice: z.string() })),
});
export type BuiltInEntry = z.infer<typeof indexSchema>['stimuli'][number];

let entries: readonly BuiltInEntry[] | undefined;
const loaded = new Map<string, Stimulus>();

export function builtInEntries(): readonly BuiltInEntry[] {
  entries ??= indexSchema.parse(JSON.parse(readFileSync(packageFile('stimuli', 'index.json'), 'utf8'))).stimuli;
  return entries;
}

function read(entry: BuiltInEntry): Stimulus {
  const path = packageFile('stimuli', entry.file);
  const bytes = readFileSync(path);
  if (sha256Of(bytes) !== entry.sha256) {
    throw new InputError(`${path} was changed, so its annotation no longer holds. Install Turnscope again.`);
  }
  const { sampleRateHz, channels } = readWav(bytes, path);
  return { record: stimulusRecordSchema.parse(entry), audio: { sampleRateHz, samples: channels[0] }, bytes };
}

export function loadBuiltIn(entry: BuiltInEntry): Stimulus {
  return loaded.getOrInsertComputed(entry.id, () => read(entry));
}

/** Every built-in sound of a kind, of which there is at least one, annotated as it ships. */
export function builtIn(kind: StimulusKind): Stimulus[] {
  return builtInEntries()
    .filter((entry) => entry.kind === kind)
    .map(loadBuiltIn);
}
