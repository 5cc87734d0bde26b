// What the user has added, under stimuli/ in the home. It is kept by the file's hash, so it follows a file that is renamed.
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { writeWhole } from '../../native/files.ts';
import { homeFolder, homePath } from '../../native/home.ts';
import { InputError } from '../errors.ts';
import { annotationSchema, sha256Schema } from './record.ts';

const FORMAT = 'turnscope-stimulus/1';

const keptSchema = z.object({
  format: z.literal(FORMAT),
  sha256: sha256Schema,
  /** Present once the user has moved it. */
  annotation: annotationSchema.optional(),
  /** Present if the file was imported, and so lies beside this. */
  imported: z.object({ id: z.string(), text: z.string().optional() }).optional(),
});
export type Kept = z.infer<typeof keptSchema>;

export function importedPath(sha256: string): string {
  return homePath('stimuli', `${sha256}.audio`);
}

export function readKept(sha256: string): Kept {
  const path = homePath('stimuli', `${sha256}.json`);
  if (!existsSync(path)) return { format: FORMAT, sha256 };
  const text = readFileSync(path, 'utf8');
  try {
    return keptSchema.parse(JSON.parse(text));
  } catch {
    throw new InputError(
      `${path} is damaged, or is from a newer Turnscope. Delete it, and annotate the stimulus again.`,
    );
  }
}

export function keep(kept: Kept, importedBytes?: Uint8Array): void {
  const path = join(homeFolder('stimuli'), `${kept.sha256}.json`);
  if (importedBytes) writeWhole(importedPath(kept.sha256), importedBytes);
  if (kept.annotation || kept.imported) writeWhole(path, `${JSON.stringify(kept, null, 2)}\n`);
  else rmSync(path, { force: true });
  if (!kept.imported) rmSync(importedPath(kept.sha256), { force: true });
}

export interface Imported {
  readonly id: string;
  readonly text?: string;
  readonly sha256: string;
}

export function listImported(): Imported[] {
  const folder = homePath('stimuli');
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((file) => /^[0-9a-f]{64}\.audio$/.test(file))
    .map((file) => readKept(file.slice(0, 64)))
    .flatMap(({ imported, sha256 }) => (imported ? [{ ...imported, sha256 }] : []))
    .sort((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true }));
}
