// Reaches the files of a run folder. It may come from a stranger, so no link in it is followed.
import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { InputError } from '../errors.ts';
import type { JudgedCall } from '../report/context.ts';
import { sha256OfFile } from './file-bytes.ts';
import { RUN_FORMAT } from './manifest.ts';

const LARGEST_TEXT_BYTES = 64 << 20;
const CALL_FILE = /^(\d{4,6})\.[a-z0-9.-]+$/;

/** The path of a plain file in the folder, or undefined. `name` has its parts between slashes. */
export function fileIn(folder: string, name: string): string | undefined {
  const parts = name.split('/');
  let path = folder;
  for (const [index, part] of parts.entries()) {
    if (part === '..' || part.includes('\\')) return undefined;
    path = join(path, part);
    const found = lstatSync(path, { throwIfNoEntry: false });
    if (!(index === parts.length - 1 ? found?.isFile() : found?.isDirectory())) return undefined;
  }
  return path;
}

export function textIn(folder: string, name: string): string | undefined {
  const path = fileIn(folder, name);
  if (path && lstatSync(path).size > LARGEST_TEXT_BYTES) throw new InputError(`${path} is over the limit of 64 MB.`);
  return path && new TextDecoder().decode(readFileSync(path));
}

export function isRunFolder(folder: string): boolean {
  return existsSync(join(folder, 'run.json')) && fileIn(folder, 'run.json') !== undefined;
}

/** run.json, checked only for its format. */
export function readRunJson(folder: string): { readonly kind?: unknown } {
  const text = textIn(folder, 'run.json');
  if (text === undefined) throw new InputError(`${folder} is not a run folder: it has no run.json. Check the path.`);
  const path = join(folder, 'run.json');
  let value: { format?: unknown; kind?: unknown } | null;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`${path} is not valid JSON (${(error as Error).message}). Restore it from a copy.`);
  }
  if (value?.format === RUN_FORMAT) return value;
  throw new InputError(`${path} is not in the format ${RUN_FORMAT}. If a newer Turnscope wrote it, upgrade.`);
}

/** The names of each call's files, by call number in ascending order. */
export function callFilesIn(folder: string): Map<number, string[]> {
  const calls = join(folder, 'calls');
  const entries = lstatSync(calls, { throwIfNoEntry: false })?.isDirectory()
    ? readdirSync(calls, { withFileTypes: true })
    : [];
  const byCall = new Map<number, string[]>();
  for (const name of entries.flatMap((entry) => (entry.isFile() ? entry.name : [])).sort()) {
    const call = Number(CALL_FILE.exec(name)?.[1]);
    if (call > 0) byCall.getOrInsert(call, []).push(`calls/${name}`);
  }
  return new Map([...byCall].sort(([one], [other]) => one - other));
}

export async function hashedFiles(folder: string, names: readonly string[]): Promise<JudgedCall['captures']> {
  return Promise.all(names.map(async (uri) => ({ uri, sha256: await sha256OfFile(join(folder, uri)) })));
}
