// What the barge-in job takes. It is free of Node, so the window shares it.
import * as z from 'zod';
import { KINDS } from '../../engine/barge-in/schema.ts';
import { callOptionsSchema } from './measure-options.ts';

export const bargeInOptionsSchema = callOptionsSchema.extend({
  /** How many answers of each call are cut into. Others are heard out besides, as the control. */
  turns: z.int().min(1).max(500).default(8),
  /** They are taken in rotation, so one that is given twice comes twice as often. */
  kinds: z
    .array(z.enum(KINDS, `must be among ${KINDS.join(', ')}`))
    .min(1)
    .default(['interruption', 'backchannel', 'interruption', 'cough']),
});

export type BargeInOptions = z.input<typeof bargeInOptionsSchema>;
