// Copies the calls of captures and recordings into a run folder of their own.
import { randomUUID } from 'node:crypto';
import { chmodSync, mkdirSync, readdirSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type ImportedFile, type ImportManifest, storedName } from '../../engine/capture/foreign/import-folder.ts';
import type { Input } from '../../engine/capture/inputs.ts';
import { RUN_FORMAT } from '../../engine/capture/manifest.ts';
import { refuseUsedFolder } from '../../engine/capture/run-writer.ts';
import { type Refusal, repeatRefusal } from '../../engine/capture/source.ts';
import { InputError } from '../../engine/errors.ts';
import { INSTRUMENT } from '../../engine/instrument.ts';
import { writeWhole } from '../../native/files.ts';
import { PRIVATE_FOLDER } from '../../native/home.ts';
import type { AnalyzeEvent, CheckedAnalyzeOptions } from './analyze-options.ts';
import { draftName } from './analyze-tasks.ts';
import { forEachInput } from './analyze-threads.ts';
import type { JobControl } from './job.ts';

/** Says whether the folder had to be made. */
export function makeOutFolder(folder: string): boolean {
  refuseUsedFolder(folder);
  const made = mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER }) !== undefined;
  chmodSync(folder, PRIVATE_FOLDER);
  return made;
}

/** With no call to keep, it leaves no folder behind, so that the same `--out` can be tried again. */
export async function importInto(
  folder: string,
  inputs: readonly Input[],
  options: CheckedAnalyzeOptions,
  control: JobControl<AnalyzeEvent>,
): Promise<{ readonly kept: boolean; readonly refusals: Refusal[] }> {
  if (inputs.length > 1 && inputs.some(({ kind }) => kind !== 'capture' && kind !== 'recording'))
    throw new InputError('--out cannot put a run folder and other files into one. Give them one at a time.');
  const made = makeOutFolder(folder);
  const calls = join(folder, 'calls');
  // Of two instances that were given one folder, only one gets to make this.
  mkdirSync(calls, { mode: PRIVATE_FOLDER });
  const files: ImportedFile[] = [];
  const refusals: Refusal[] = [];
  let kept = false;
  try {
    const finished = await forEachInput('importing', inputs, options, control);
    const seen = new Set<string>();
    let lastCall = 0;
    for (const { task, result } of finished) {
      refusals.push(...result.refusals);
      for (const file of result.files) {
        if (seen.has(file.source.id)) {
          refusals.push(repeatRefusal(task.input.path));
          continue;
        }
        seen.add(file.source.id);
        const numbered = file.calls.map((facts) => {
          renameSync(join(folder, draftName(task.index, facts.call)), join(folder, storedName(file, ++lastCall)));
          return { ...facts, call: lastCall };
        });
        files.push({ ...file, calls: numbered });
      }
    }
    if (files.length === 0) return { kept, refusals };
    const identity = { format: RUN_FORMAT, kind: 'import', id: randomUUID(), instrument: INSTRUMENT } as const;
    const manifest: ImportManifest = {
      ...identity,
      started_unix_ms: Date.now(),
      choices: finished[0].result.choices,
      files,
    };
    writeWhole(join(folder, 'run.json'), `${JSON.stringify(manifest, null, 2)}\n`);
    kept = true;
    return { kept, refusals };
  } finally {
    for (const name of readdirSync(calls)) if (!kept || name.endsWith('.part')) rmSync(join(calls, name));
    if (!kept) rmdirSync(calls);
    if (!kept && made) rmdirSync(folder);
  }
}
