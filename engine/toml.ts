import { parse, TomlError } from 'smol-toml';
import * as z from 'zod';
import { InputError } from './errors.ts';

/** `source` names the file in messages, and `kind` is such as "A policy". */
export function parseToml(text: string, source: string, kind: string): object {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const [cause] = error.message.split('\n');
    throw new InputError(`${source}, line ${error.line}: ${cause}. ${kind} is TOML, saved as UTF-8.`);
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
