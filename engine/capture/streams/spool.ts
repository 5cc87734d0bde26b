// Holds pages of packets between the pass over a capture and the analysis of each call in it.
import { randomUUID } from 'node:crypto';
import { appendFileSync, closeSync, openSync, readSync, unlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PRIVATE_FILE } from '../../../native/home.ts';

/** A page in memory, or its place in the spool's file. */
export type Page = Buffer | { readonly at: number; readonly length: number };

export class Spool {
  #roomBytes: number;
  #file: number | undefined;
  #fileBytes = 0;

  /** What does not fit in `memoryBytes` goes to a temporary file. */
  constructor(memoryBytes = Number.POSITIVE_INFINITY) {
    this.#roomBytes = memoryBytes;
  }

  /** It copies the bytes. */
  keep(bytes: Buffer): Page {
    this.#roomBytes -= bytes.length;
    if (this.#roomBytes >= 0) return Buffer.from(bytes);
    this.#file ??= namelessFile();
    try {
      appendFileSync(this.#file, bytes);
    } catch (error) {
      throw Object.assign(error as Error, { path: tmpdir() });
    }
    this.#fileBytes += bytes.length;
    return { at: this.#fileBytes - bytes.length, length: bytes.length };
  }

  /** A page from the file goes into `room` if it fits there. */
  fetch(page: Page, room?: Buffer): Buffer {
    if (Buffer.isBuffer(page)) return page;
    if (this.#file === undefined) throw new Error('A call was loaded after its source was closed.');
    const bytes = room && room.length >= page.length ? room.subarray(0, page.length) : Buffer.allocUnsafe(page.length);
    readSync(this.#file, bytes, 0, page.length, page.at);
    return bytes;
  }

  close(): void {
    if (this.#file !== undefined) closeSync(this.#file);
    this.#file = undefined;
  }
}

/** It holds voices, so it loses its name at once, and not even a crash leaves it behind. */
function namelessFile(): number {
  const path = join(tmpdir(), `turnscope-${randomUUID()}`);
  const file = openSync(path, 'ax+', PRIVATE_FILE);
  unlinkSync(path);
  return file;
}
