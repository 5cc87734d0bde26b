import * as z from 'zod';
import { PROFILE_NAMES } from './profiles.ts';

export const profileNameSchema = z
  .string()
  .trim()
  .toLowerCase()
  .refine((name) => PROFILE_NAMES.some((known) => known === name), {
    error: ({ input }) => `${input} is not a network profile. Choose from ${PROFILE_NAMES.join(', ')}.`,
  });

/** A profile that is named twice counts once. */
export const profileNamesSchema = z
  .array(profileNameSchema)
  .min(1)
  .overwrite((names) => [...new Set(names)]);
