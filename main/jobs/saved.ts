// Saved targets and run files, for the window.
import * as z from 'zod';
import { validated } from '../../engine/errors.ts';
import { writeRunFile } from '../library/run-file.ts';
import { saveTarget, withSaved } from '../library/targets.ts';
import type { MeasureOptions } from './measure-options.ts';

export { removeTarget, savedTargets } from '../library/targets.ts';

/** The options are checked as they are written, and keep only what was set. */
const options = z.custom<MeasureOptions>((given) => typeof given === 'object' && given !== null);
const savingSchema = z.union([z.object({ options, name: z.string() }), z.object({ options, path: z.string() })]);

/** The options that a saved target's name, or a run file's path, stands for. */
export function openSaved(target: string): Promise<MeasureOptions> {
  return withSaved({ target });
}

/** The window has already asked whether to replace what is there. */
export function save(input: z.input<typeof savingSchema>): void {
  const saving = validated(savingSchema, input, 'Options');
  if ('name' in saving) saveTarget(saving.name, saving.options, true);
  else writeRunFile(saving.path, saving.options);
}
