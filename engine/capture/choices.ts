// What a user can tell Turnscope about someone else's capture or recording. An import keeps it in its run.json.
import * as z from 'zod';
import { CODEC_NAMES } from '../audio/codec-names.ts';
import { declarationSchema } from '../report/context.ts';

/** The other points take their stamps in a live call. */
export const IMPORT_POINTS = [
  'host-capture',
  'bridge-recording',
  'carrier-recording',
  'unspecified-recording',
] as const;

export const choicesSchema = z.object({
  /** An address, with or without its port, for a capture. `left` or `right` for a recording. */
  caller: z.string().trim().min(1).optional(),
  /** Takes the other end for the caller. */
  swap: z.boolean().optional(),
  reference_point: z.enum(IMPORT_POINTS).optional(),
  captured_at: z.enum(['caller', 'agent']).optional(),
  declaration: declarationSchema.optional(),
  /** A name for the agent. All calls under one name are taken to be to one agent. */
  name: z.string().trim().min(1).max(200).optional(),
  /** What dynamic payload types stand for, where no SDP says. */
  payload_types: z.record(z.string().regex(/^\d{1,3}$/), z.enum(CODEC_NAMES)).optional(),
});
export type Choices = z.infer<typeof choicesSchema>;

/** New choices over earlier ones. To swap what was swapped puts it back. */
export function amended(earlier: Choices, later: Choices): Choices {
  const given = Object.entries(later).filter(([, value]) => value !== undefined);
  const swap = (later.caller === undefined && earlier.swap === true) !== (later.swap === true);
  return { ...earlier, ...Object.fromEntries(given), swap };
}
