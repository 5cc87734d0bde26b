// A calibration, as it is printed and stored.
import * as z from 'zod';
import { clockErrorsSchema, instrumentErrorSchema } from '../engine/capture/instrument-error.ts';

export const CALIBRATION_FORMAT = 'turnscope-calibration/1';

/** What a calibration holds for. */
const conditionsSchema = z.object({
  reference_point: z.enum(['rtp-endpoint', 'websocket-endpoint']),
  codec: z.string(),
  profile: z.string(),
  /** It holds for up to this many calls at once. */
  concurrency: z.int().positive(),
  /** The media loop and its priority, in words. */
  loop: z.string(),
});
export type Conditions = z.infer<typeof conditionsSchema>;

const pointSchema = z.object({
  programmed_ms: z.number(),
  /** Where in its packet the onset lay. */
  in_frame_offset_ms: z.number(),
  /** The measured figure, less the responder's truth and `path_ms`. */
  residual_ms: z.number(),
  playout_residual_ms: z.number(),
  /** What a network profile added to the turn's own packets, there and back. */
  path_ms: z.number().optional(),
});
export type Point = z.infer<typeof pointSchema>;

const sweepSchema = clockErrorsSchema.extend({ points: z.array(pointSchema) });
export type Sweep = z.infer<typeof sweepSchema>;

const channelCheckSchema = z.object({
  /** What the profile should add on average. At ingress that is its floor and mean jitter, in each direction. */
  predicted_ingress_ms: z.number(),
  predicted_playout_ms: z.number(),
  /** The mean residual at ingress with the prediction taken out, and how far chance could take it. */
  bias_ms: z.number(),
  allowed_bias_ms: z.number(),
});
export type ChannelCheck = z.infer<typeof channelCheckSchema>;

export const calibrationSchema = z.object({
  format: z.literal(CALIBRATION_FORMAT),
  ...instrumentErrorSchema.shape,
  ...sweepSchema.shape,
  /** The same for onset packets that came when none was expected, as a real agent's may. */
  off_grid: sweepSchema.optional(),
  channel: channelCheckSchema.optional(),
  n_discarded: z.int().nonnegative(),
  verdict: z.object({ passed: z.boolean(), words: z.string() }),
  holds_for: conditionsSchema,
  host_id: z.string(),
  instrument_version: z.string(),
});
export type Calibration = z.infer<typeof calibrationSchema>;
