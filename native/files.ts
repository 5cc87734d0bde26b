import { randomUUID } from 'node:crypto';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { PRIVATE_FILE } from './home.ts';

/** Replaces a file whole or not at all, so that a crash, a full disk or a second instance never leaves half of one. */
export function writeWhole(path: string, data: string | Uint8Array): void {
  const draft = `${path}.${randomUUID()}.part`;
  try {
    writeFileSync(draft, data, { mode: PRIVATE_FILE, flush: true });
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw Object.assign(error as Error, { path });
  }
}
