import { readFileSync, statSync } from 'node:fs';
import { InputError } from './errors.ts';

const BYTES_PER_MB = 2 ** 20;

/** A whole file. A pipe or a device might never end, so it is refused like a file past the limit. */
export function readBytes(path: string, limitMb: number): Buffer {
  const found = statSync(path);
  if (!found.isFile())
    throw new InputError(`${path} is ${found.isDirectory() ? 'a folder' : 'a pipe or a device'}. Give a file.`);
  if (found.size > limitMb * BYTES_PER_MB) throw new InputError(`${path} is over the limit of ${limitMb} MB.`);
  return readFileSync(path);
}

export function readText(path: string, limitMb: number): string {
  return new TextDecoder().decode(readBytes(path, limitMb));
}
