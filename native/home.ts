import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

/** Captures hold voices and keys sign reports, so all that Turnscope stores is private to the user. */
export const PRIVATE_FOLDER = 0o700;
export const PRIVATE_FILE = 0o600;

/** A path under the folder that holds runs, calibrations, keys and settings. */
export function homePath(...parts: string[]): string {
  return join(resolve(process.env.TURNSCOPE_HOME || envPaths('turnscope', { suffix: '' }).data), ...parts);
}

/** The same for a folder, which is made if need be. */
export function homeFolder(...parts: string[]): string {
  const folder = homePath(...parts);
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  return folder;
}
