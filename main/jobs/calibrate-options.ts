import * as z from 'zod';
import type { SweepResult } from '../../calibration/summary.ts';
import { CODEC_NAMES } from '../../engine/audio/codec-names.ts';
import { profileNameSchema } from '../../engine/network/options.ts';
import { MOST_AT_ONCE } from './measure-options.ts';

export const calibrateOptionsSchema = z.object({
  /** The WebSocket point, against the mock engine, in place of the RTP one. */
  websocket: z.boolean().default(false),
  /** The default is pcmu, and over a WebSocket PCM. */
  codec: z.enum(CODEC_NAMES).optional(),
  profile: profileNameSchema.default('clean'),
  /** The calibration holds for up to this many calls at once. A sweep never uses fewer than 24. */
  concurrency: z.int().min(1).max(MOST_AT_ONCE).default(1),
  /** Also tell each turn's residual as it lands. */
  monitor: z.boolean().default(false),
});

export type CalibrateOptions = z.input<typeof calibrateOptionsSchema>;

export type CalibrateEvent =
  | { readonly type: 'swept'; readonly done: number; readonly total: number }
  | ({ readonly type: 'residuals' } & SweepResult);
