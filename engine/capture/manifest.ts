// run.json: all that a run's report needs besides its captures. It is written before the first call.
import * as z from 'zod';
import { stimulusRecordSchema } from '../stimuli/record.ts';
import { hostSchema } from './host.ts';
import { instrumentErrorSchema } from './instrument-error.ts';

export const RUN_FORMAT = 'turnscope-run/1';

/** Where a live line takes its stamps. */
export const linePointSchema = z.object({
  reference_point: z.enum(['rtp-endpoint', 'websocket-endpoint', 'endpoint-audio']),
  /** What else lies inside the interval. */
  notes: z.string().optional(),
  /** Why the point is not characterised, and what would do it. Its figures are then upper bounds. */
  uncharacterised: z.string().optional(),
  /** What the point adds to the uncertainty of each figure. */
  uncertainty_ms: z.number().nonnegative().optional(),
});
export type LinePoint = z.infer<typeof linePointSchema>;

export const manifestSchema = z.object({
  format: z.literal(RUN_FORMAT),
  kind: z.enum(['measure', 'barge-in', 'cases']),
  id: z.uuid(),
  instrument: z.object({ name: z.string(), version: z.string() }),
  /** The wall time of nanosecond 0. Stamps in the captures are this plus the monotonic time since. */
  started_unix_ms: z.int(),
  /** The host's monotonic clock at nanosecond 0, which lines the run up with a responder's log from the same boot. */
  started_host_ns: z.number().optional(),
  host: hostSchema,
  /** Without any password or token. */
  target: z.string(),
  subject: z.object({ sut_identifier: z.string(), sut_config_sha256: z.string().optional() }),
  /** `kind` picks the reader of the captures, and the other members are that reader's own. */
  line: z.looseObject({ kind: z.enum(['rtp', 'websocket', 'device']) }),
  point: linePointSchema,
  /** What else a reader of the report should know, such as the round trip of the path. */
  notes: z.array(z.string()).optional(),
  settings: z.object({
    calls: z.int().positive(),
    turns: z.int().nonnegative(),
    concurrency: z.int().positive(),
    profiles: z.array(z.string()),
    seed: z.int().optional(),
    patience_ms: z.number(),
    timeout_ms: z.number(),
    max_call_s: z.number(),
    playout_target_ms: z.number(),
  }),
  /** Each is stored in stimuli/, under its file name. */
  stimuli: z.array(stimulusRecordSchema),
  /** Those that fit. A call is calibrated if one has its profile, and its codec where that is given. */
  calibrations: z.array(instrumentErrorSchema.extend({ profile: z.string(), codec: z.string().optional() })),
});
export type Manifest = z.infer<typeof manifestSchema>;

/** The name of one of a call's files, inside the run folder. */
export function callFile(call: number, extension: string): string {
  return `calls/${String(call).padStart(4, '0')}.${extension}`;
}
