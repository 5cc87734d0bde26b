// What enters and leaves the run library. Captures hold voices, so a user can limit how long runs are kept.
import { rmSync } from 'node:fs';
import { InputError, validated } from '../../engine/errors.ts';
import { homePath } from '../../native/home.ts';
import { notesPath } from '../library/notes.ts';
import { type LibraryRun, libraryRuns, newRunFolder } from '../library/runs.ts';
import { storedFile } from '../library/stored-file.ts';
import type { AnalyzeEvent, AnalyzeOptions, AnalyzeResult } from './analyze-options.ts';
import type { Job } from './job.ts';
import { type ExpiredOptions, expiredOptionsSchema, keepDaysSchema } from './library-options.ts';

const DAY_MS = 86_400_000;

const retention = storedFile('retention.json', 'turnscope-retention/1', { keep_days: keepDaysSchema.optional() });

export function retentionDays(): number | undefined {
  return retention.read().keep_days;
}

/** Without an age, there is no limit. */
export function setRetention({ olderThanDays }: ExpiredOptions): void {
  retention.write({ keep_days: olderThanDays });
}

/** A run whose age cannot be read is never among them. */
export function expiredRuns(options: ExpiredOptions): { days: number; runs: LibraryRun[] } {
  const days = validated(expiredOptionsSchema, options, 'prune').olderThanDays ?? retentionDays();
  if (days === undefined) throw new InputError('No retention limit is set. Give an age, such as --older-than 30.');
  const beforeMs = Date.now() - days * DAY_MS;
  return { days, runs: libraryRuns().filter(({ head }) => head && head.started_unix_ms < beforeMs) };
}

/** Copies the calls of captures and recordings into the library, as `analyze --out` does. */
export const importToLibrary: Job<AnalyzeOptions, AnalyzeEvent, Omit<AnalyzeResult, 'reports'>> = async (
  options,
  control,
) => {
  const { analyze } = await import('./analyze.ts');
  const { folder, refusals } = await analyze({ ...options, out: newRunFolder() }, control);
  return { folder, refusals };
};

/** For good, with its labels and notes. */
export function deleteRun({ folder, head }: LibraryRun): void {
  rmSync(folder, { recursive: true, force: true });
  if (head) rmSync(homePath(notesPath(head.id)), { force: true });
}
