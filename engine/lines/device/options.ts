// How an audio interface is wired and driven. Channels count from 1, and each uses the output and input of its number.
import * as z from 'zod';

const channel = z.int().min(1).max(64);

export const deviceOptionsSchema = z.object({
  /** The device that listens, where it is not the one that plays. */
  input: z.string().trim().min(1).optional(),
  channel: channel.default(1),
  /** A spare channel whose output is cabled to its own input. */
  referenceChannel: channel.optional(),
  /** The default is the device's own. */
  sampleRateHz: z.int().min(8000).max(192_000).optional(),
  bufferFrames: z.int().min(32).max(8192).default(1024),
  /** The gain on all that is played. The default is safe for a loudspeaker or a line input. */
  levelDb: z.number().min(-60).max(0).optional(),
  /** Whether the sound goes through a loudspeaker and a microphone. By default it does where the devices are two. */
  air: z.boolean().optional(),
  /** Through air: from the loudspeaker and microphone to what is measured, or in a calibration, between the two. */
  distanceM: z.number().min(0).max(30).optional(),
});

export type DeviceOptions = z.output<typeof deviceOptionsSchema>;

/** What run.json says of a device line. */
export const deviceLineSchema = z.object({
  kind: z.literal('device'),
  host_api: z.string(),
  output: z.string(),
  input: z.string(),
  sample_rate_hz: z.int().min(8000).max(192_000),
  buffer_frames: z.int().positive(),
  channel,
  reference_channel: channel.optional(),
  level_db: z.number(),
  /** From an output index to the input index of the same instant, and its drift. A reference channel overrides both. */
  round_trip_samples: z.number(),
  drift_ppm: z.number(),
  /** The known delay outside the interface: loudspeaker, microphone and air. */
  beyond_ms: z.number(),
});

export type DeviceSetup = z.infer<typeof deviceLineSchema>;
