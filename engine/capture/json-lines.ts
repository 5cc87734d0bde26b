import { createReadStream } from 'node:fs';
import type * as z from 'zod';
import { InputError, validated } from '../errors.ts';
import { parsed } from '../json-fields.ts';

/** Above the largest WebSocket message, with every character of it escaped. */
const LONGEST_LINE_MB = 128;

/** The values in one of a call's JSON Lines files. A last line with no end was torn by a crash, or is being written. */
export async function* jsonLinesIn<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
): AsyncGenerator<z.output<Schema>> {
  let [rest, number] = ['', 0];
  for await (const text of createReadStream(path, { encoding: 'utf8', highWaterMark: 2 ** 20 })) {
    const lines: string[] = text.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    if (rest.length > LONGEST_LINE_MB * 2 ** 20)
      throw new InputError(`${path} has a line of over ${LONGEST_LINE_MB} MB.`);
    for (const line of lines) {
      const [value, place] = [parsed(line), `${path}, line ${++number}`];
      if (value === undefined) throw new InputError(`${place} is not valid JSON. Restore the file from a copy.`);
      yield validated(schema, value, place);
    }
  }
}
