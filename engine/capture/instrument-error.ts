// What a calibration says about the instrument, as a run and its report carry it.
import * as z from 'zod';

const clockErrorSchema = z.object({ bias_ms: z.number(), p95_abs_error_ms: z.number().nonnegative() });
export type ClockError = z.infer<typeof clockErrorSchema>;

export const clockErrorsSchema = z.object({ ingress: clockErrorSchema, playout: clockErrorSchema });

export const instrumentErrorSchema = clockErrorsSchema.extend({
  /** In words: the codec, the network profile, the number of calls at once, the media loop. */
  conditions: z.string(),
  /** What knew the truth, such as a loopback cable. The draft keeps the name `reference` for a URI. */
  against: z.string(),
  measured_unix_ms: z.number(),
});
export type InstrumentError = z.infer<typeof instrumentErrorSchema>;
