// A run takes t0 from the annotation in its run.json, so the annotation is derived again too.
import { readFileSync } from 'node:fs';
import { fileIn, readRunJson } from '../../capture/run-folder.ts';
import { openRun } from '../../capture/run-reader.ts';
import { sha256Of } from '../../sha256.ts';
import { builtInEntries, loadBuiltIn } from '../../stimuli/built-in.ts';
import { stimulusFrom } from '../../stimuli/load.ts';
import type { StimulusRecord } from '../../stimuli/record.ts';

async function problemsOf(folder: string, stated: StimulusRecord): Promise<string[]> {
  const name = `stimuli/${stated.file}`;
  const path = fileIn(folder, name);
  const bytes = path && readFileSync(path);
  if (!bytes || sha256Of(bytes) !== stated.sha256) return [`${name} is not the sound that the report names.`];
  const entry = builtInEntries().find(({ sha256 }) => sha256 === stated.sha256);
  const { record } = await stimulusFrom(bytes, stated.id, name);
  // An annotation that the user moved is marked so in the report, for its reader to judge.
  const members = [
    'sample_rate_hz',
    'sample_count',
    ...(stated.moved ? [] : (['speech_end_sample'] as const)),
  ] as const;
  return members
    .filter(
      (member) => stated[member] !== record[member] && stated[member] !== (entry && loadBuiltIn(entry).record[member]),
    )
    .map((member) => `${member} of ${name}: stated ${stated[member]}, but the sound gives ${record[member]}.`);
}

export async function stimulusProblems(folder: string): Promise<string[]> {
  if (readRunJson(folder).kind === 'import') return [];
  const problems: string[] = [];
  for (const stimulus of openRun(folder).manifest.stimuli) problems.push(...(await problemsOf(folder, stimulus)));
  return problems;
}
