import type * as z from 'zod';

/** Bad usage or input. The message is one plain text that names the cause and the remedy; the exit code is 2. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** A call that could not be made or did not last. Its turns count as `call_failed`, and the run goes on. */
export class CallError extends Error {
  override readonly name = 'CallError';
}

const FILE_FAULTS: Record<string, (path: string) => string> = {
  ENOENT: (path) => `${path} does not exist. Check the path.`,
  EACCES: (path) => `There is no permission to use ${path}. Check its owner and mode.`,
  EPERM: (path) => `There is no permission to use ${path}. Check its owner and mode.`,
  EEXIST: (path) => `${path} exists already, and is never overwritten. Choose another place.`,
  EISDIR: (path) => `${path} is a folder, where a file is needed.`,
  ENOTDIR: (path) => `Part of ${path} is a file, where a folder is needed.`,
  EROFS: (path) => `${path} is on a read-only disk. Choose another place.`,
  ENOSPC: (path) => `The disk is full, so ${path} could not be written. Free some space, or choose another place.`,
  EDQUOT: (path) => `The disk quota is used up, so ${path} could not be written. Free some space.`,
  EMFILE: () => 'Too many files and sockets are open. Lower --concurrency, or raise the limit with ulimit -n.',
};

/** The words for an error that a user can act on, or undefined for a fault of Turnscope's own. */
export function explain(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  // By name, because an error loses its class on the way from another thread.
  if (error.name === 'InputError' || error.name === 'CallError') return error.message;
  const { code = '', path = 'a file' } = error as Error & { code?: string; path?: string };
  return FILE_FAULTS[code]?.(path);
}

/** Checks a value against its schema. `source` says where it came from, such as a file's path. */
export function validated<Schema extends z.ZodType>(schema: Schema, value: unknown, source: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [{ path, message }] = result.error.issues;
  throw new InputError(`${source}: ${path.length > 0 ? `${path.join('.')}: ` : ''}${message}`);
}
