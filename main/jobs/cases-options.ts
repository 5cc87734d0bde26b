// What the cases job takes and gives. It is free of Node, so the window shares it.
import * as z from 'zod';
import { callOptionsSchema, MOST_AT_ONCE } from './measure-options.ts';

/** `calls` is how often each case is repeated. */
export const casesOptionsSchema = callOptionsSchema
  .extend({
    /** None means all. */
    only: z.array(z.string()).default([]),
    /** A sound file that asks the agent for a transfer, in place of the built-in line. */
    transferLine: z.string().optional(),
    key: z
      .string()
      .regex(/^[0-9A-D*#]$/i, 'must be one of 0-9, A-D, * and #')
      .default('1'),
    /** The default is 1, but for the reference responder. */
    concurrency: z.int().min(1).max(MOST_AT_ONCE).optional(),
    /** Asks the reference responder for one of its faults. */
    fault: z.string().optional(),
    /** Runs each case against the reference responder's good behaviour, and each of its faults. */
    prove: z.boolean().default(false),
  })
  .refine(({ sip }) => !sip.takeCall, 'the cases are calls that Turnscope places. Leave out --take-call.')
  .refine(({ prove, fault }) => !prove || !fault, '--prove runs every fault. Leave out --fault.');

export type CasesOptions = z.input<typeof casesOptionsSchema>;
export type CheckedCasesOptions = z.output<typeof casesOptionsSchema>;
