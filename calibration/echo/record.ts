// The round trip of a path that echoes, as it is printed and stored.
import * as z from 'zod';

export const ECHO_FORMAT = 'turnscope-echo/1';

export const echoPathSchema = z.object({
  format: z.literal(ECHO_FORMAT),
  measured_unix_ms: z.number(),
  host_id: z.string(),
  target: z.string(),
  /** Every host that the call went to. A later run that goes to the same ones is told of this path. */
  hosts: z.array(z.string()),
  /** The median of the repeats, and their range. */
  round_trip_ms: z.number(),
  spread_ms: z.number(),
  /** Null for a marker that did not come back. */
  repeats_ms: z.array(z.number().nullable()),
  bound: z.enum(['estimate', 'upper-bound']),
  /** Why the figure is only an upper bound, if it is. */
  uncharacterised: z.string().optional(),
});

export type EchoPath = z.infer<typeof echoPathSchema>;
