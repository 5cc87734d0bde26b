// The calibration of an audio interface, as it is printed and stored.
import * as z from 'zod';

export const INTERFACE_FORMAT = 'turnscope-interface/1';

export const interfaceCalibrationSchema = z.object({
  format: z.literal(INTERFACE_FORMAT),
  measured_unix_ms: z.number(),
  host_id: z.string(),
  host_api: z.string(),
  output: z.string(),
  input: z.string(),
  sample_rate_hz: z.int().positive(),
  buffer_frames: z.int().positive(),
  channel: z.int().positive(),
  reference_channel: z.int().positive().optional(),
  /** Through air, the distance from the loudspeaker to the microphone. */
  distance_m: z.number().optional(),
  /** From an output index to the input index at which it comes back on the channel: the median of the openings. */
  round_trip_samples: z.number(),
  round_trip_ms: z.number(),
  /** The channel's round trip less the reference channel's: the delay of whatever is in the loop. */
  loop_delay_samples: z.number().optional(),
  loop_delay_ms: z.number().optional(),
  /** The channel's round trip in each opening. */
  openings_samples: z.array(z.number()),
  /** The widest range of the repeats within one opening, once drift is taken out. */
  repeat_spread_samples: z.number(),
  /** The range of the round trip over the openings. */
  reopen_spread_samples: z.number(),
  /** How much faster the input's clock runs than the output's. */
  drift_ppm: z.number(),
  /** The standard error of the drift. */
  drift_error_ppm: z.number(),
  level_dbov: z.number(),
  gain_db: z.number(),
  noise_floor_dbov: z.number(),
  clipping: z.boolean(),
  polarity: z.enum(['normal', 'inverted']),
  /** Around the round trip, with a peak of ±1. The first value lies at `start_ms` from the peak. */
  impulse_response: z.object({ start_ms: z.number(), values: z.array(z.number()) }),
  /** What the user should know or mend, in words. */
  warnings: z.array(z.string()),
});

export type InterfaceCalibration = z.infer<typeof interfaceCalibrationSchema>;
