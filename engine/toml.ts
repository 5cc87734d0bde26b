import { parse, TomlError } from 'smol-toml';
import * as z from 'zod';
import { InputError } from './errors.ts';

/** Faults that an editor does not show. The first comes with text that is copied from a web page. */
const UNSEEN: readonly (readonly [RegExp, string])[] = [
  [/\u00a0/, 'The line has a no-break space: type a plain one.'],
  [/\r./, 'Lines end in a bare CR: save it with LF or CRLF.'],
];

/** `source` names the file in messages, and `kind` is such as "A policy". */
export function parseToml(text: string, source: string, kind: string): object {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const [cause] = error.message.split('\n');
    const line = text.split('\n')[error.line - 1] ?? '';
    const remedy = UNSEEN.find(([fault]) => fault.test(line))?.[1] ?? `${kind} is TOML, saved as UTF-8.`;
    throw new InputError(`${source}, line ${error.line}: ${cause}. ${remedy}`);
  }
}

/** A slip of the keyboard must not turn a setting off, so an unknown key is an error. */
export function tomlTable<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `unknown key ${issue.keys.join(', ')}. The keys here are ${Object.keys(shape).join(', ')}.`
        : `must be a table, with the keys ${Object.keys(shape).join(', ')}.`,
  });
}
