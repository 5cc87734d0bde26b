// An evidence bundle is a zip file of:
//
//   report.json   the figures
//   bundle.json   who made it, and the options under which the figures follow from the evidence
//   evidence/     each run folder, under a number and without its own report, and any traces
//   SHA256SUMS    the digest of every other file, as `sha256sum -c` reads them
import { copyFileSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { zipSync } from 'fflate';
import { callFilesIn, fileIn } from '../../capture/run-folder.ts';
import { InputError } from '../../errors.ts';
import { sha256Of } from '../../sha256.ts';
import { MOST_FILES, MOST_MB, refuseUnsafe, zipEntries } from './zip.ts';

export const REPORT_FILE = 'report.json';
export const RECIPE_FILE = 'bundle.json';
export const EVIDENCE_FOLDER = 'evidence';
const SUMS_FILE = 'SHA256SUMS';

/** By their names between slashes, in order. */
export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)).replaceAll(sep, '/'))
    .sort();
}

function placeFor(folder: string, name: string): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  return path;
}

/** The raw part of a run folder. Whatever else the user keeps there stays behind. */
export function copyRun(from: string, to: string): void {
  const inStimuli = statSync(join(from, 'stimuli'), { throwIfNoEntry: false })
    ? readdirSync(join(from, 'stimuli'))
    : [];
  const stimuli = inStimuli.filter((name) => !name.startsWith('.')).map((name) => `stimuli/${name}`);
  for (const name of ['run.json', ...stimuli, ...[...callFilesIn(from).values()].flat()]) {
    const path = fileIn(from, name);
    if (path) copyFileSync(path, placeFor(to, name));
  }
}

export function packBundle(folder: string): Uint8Array {
  const names = filesUnder(folder);
  const bytes = names.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0);
  if (names.length >= MOST_FILES || bytes > MOST_MB * 2 ** 20)
    throw new InputError(`A bundle holds at most ${MOST_FILES} files and ${MOST_MB} MB. Export fewer runs at once.`);
  const files = names.map((name) => [name, readFileSync(join(folder, name))] as const);
  const sums = Buffer.from(files.map(([name, content]) => `${sha256Of(content)}  ${name}\n`).join(''));
  return zipSync(Object.fromEntries([...files, [SUMS_FILE, sums]]), { level: 1 });
}

function againstSums(digests: ReadonlyMap<string, string>, sums: string): string[] {
  const stated = new Map([...sums.matchAll(/^([0-9a-f]{64}) [ *](.+)$/gm)].map(([, digest, name]) => [name, digest]));
  return [...new Set([...stated.keys(), ...digests.keys()])].flatMap((name) => {
    if (!digests.has(name)) return `${name} is missing.`;
    if (!stated.has(name)) return `${name} was added.`;
    return stated.get(name) === digests.get(name) ? [] : `${name} was changed.`;
  });
}

/** Unpacks a stranger's bundle into an empty folder, and names each file that differs from the bundle's own list. */
export function unpackBundle(zip: Buffer, folder: string): string[] {
  const entries = zipEntries(zip);
  if (!entries.some(({ name }) => name === RECIPE_FILE))
    throw new InputError(`It has no ${RECIPE_FILE}, so it is not an evidence bundle.`);
  refuseUnsafe(entries, zip.length);
  const digests = new Map<string, string>();
  let sums = '';
  for (const { name, size, read } of entries) {
    if (name === SUMS_FILE) {
      if (size > MOST_FILES * 1000) throw new InputError(`${SUMS_FILE} is longer than any bundle's.`);
      sums = read().toString();
      continue;
    }
    const content = read();
    digests.set(name, sha256Of(content));
    writeFileSync(placeFor(folder, name), content, { flag: 'wx' });
  }
  return againstSums(digests, sums);
}
