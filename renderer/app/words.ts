import type { LibraryRun } from '../../main/library/runs.ts';

const DATE_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: 'numeric',
});

export function dateTime(unixMs: number): string {
  return DATE_TIME.format(unixMs);
}

/** Short enough for the sidebar. */
export function dayAndTime(unixMs: number): string {
  return DAY_AND_TIME.format(unixMs);
}

export function fileName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

export function runName({ head, folder }: LibraryRun): string {
  return head?.subject.sut_identifier ?? fileName(folder);
}
