import * as z from 'zod';
import { storedFile } from '../library/stored-file.ts';
import { themeSchema } from './contract.ts';

const shape = {
  theme: themeSchema.default('system'),
  width: z.int().positive().default(1280),
  height: z.int().positive().default(800),
  maximized: z.boolean().default(false),
};
const file = storedFile('window.json', 'turnscope-window/1', shape);
type Preferences = ReturnType<typeof file.read>;

// Nothing here is worth refusing to start or to quit over, so a damaged file or a full disk is passed by.

export function preferences(): Preferences {
  try {
    return file.read();
  } catch {
    return z.object(shape).parse({});
  }
}

export function prefer(change: Partial<Preferences>): void {
  try {
    file.write({ ...preferences(), ...change });
  } catch (error) {
    console.error(error);
  }
}
