import { existsSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import * as z from 'zod';
import { InputError, validated } from '../../engine/errors.ts';
import { writeWhole } from '../../native/files.ts';
import { homeFolder, homePath } from '../../native/home.ts';

export interface StoredFile<Value> {
  read(): Value;
  write(value: Value): void;
}

/** A small JSON file in the home folder. Until it is first written, it reads as the shape's defaults. */
export function storedFile<Shape extends z.ZodRawShape>(
  name: string,
  format: string,
  shape: Shape,
): StoredFile<z.output<z.ZodObject<Shape>>> {
  const schema = z.object(shape);
  return {
    read() {
      const path = homePath(name);
      if (!existsSync(path)) return schema.parse({});
      const text = readFileSync(path, 'utf8');
      let value: unknown;
      try {
        value = JSON.parse(text);
      } catch {
        throw new InputError(`${path} is damaged. Mend it, or delete it to start afresh.`);
      }
      validated(z.object({ format: z.literal(format) }), value, path);
      return validated(schema, value, path);
    },
    write(value) {
      homeFolder(dirname(name));
      writeWhole(homePath(name), `${JSON.stringify({ format, ...value }, null, 2)}\n`);
    },
  };
}
