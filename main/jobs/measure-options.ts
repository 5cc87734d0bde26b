// The options of a run of calls. The terminal, the window's form and run files all check them against this.
import * as z from 'zod';
import { CODEC_NAMES } from '../../engine/audio/codec-names.ts';
import { deviceOptionsSchema } from '../../engine/lines/device/options.ts';
import { sipOptionsSchema } from '../../engine/lines/sip/options.ts';
import { websocketOptionsSchema } from '../../engine/lines/websocket/options.ts';
import { profileNamesSchema } from '../../engine/network/options.ts';

const MOST_CALLS = 100_000;
export const MOST_AT_ONCE = 1000;
const waitMs = z.number().min(0).max(600_000);

/** Whom to call, and how: what every job that places calls takes. */
export const callOptionsSchema = z.object({
  target: z.string().trim().min(1, 'is needed'),
  /** Where a target that is a command runs. */
  commandFolder: z.string().optional(),
  calls: z.int().min(1).max(MOST_CALLS).default(1),
  concurrency: z.int().min(1).max(MOST_AT_ONCE).default(1),
  /** Without it, both laws of G.711 are offered. */
  codec: z.enum(CODEC_NAMES).optional(),
  /** Each call is made once under each network profile. */
  profiles: profileNamesSchema.default(['clean']),
  /** Runs with the same seed meet the same delays and losses, packet for packet. */
  seed: z.int().min(0).max(1e9).default(0),
  /** Names of built-in stimuli, files and folders. None means the built-in questions. */
  stimuli: z.array(z.string()).default([]),
  /** How long to listen on after a short reply, in case it was a holding line. The default suits the target. */
  patienceMs: waitMs.optional(),
  /** How long after the call is answered a greeting may still begin. The default suits the target. */
  greetingWaitMs: waitMs.optional(),
  /** How long to wait for a reply before the turn counts as unanswered. */
  timeoutMs: waitMs.min(100).default(10_000),
  /** The default allows a minute for each turn, and one more. */
  maxCallS: z.number().min(1).max(86_400).optional(),
  /** New calls a second. The default is 1 for a target outside this machine. */
  rate: z.number().positive().max(1000).optional(),
  playoutMs: z.number().min(0).max(1000).default(40),
  /** A name for the agent, and the path of a file with its configuration, of which only a hash is kept. */
  name: z.string().trim().min(1).max(200).optional(),
  config: z.string().optional(),
  out: z.string().optional(),
  calibrate: z.boolean().default(true),
  /** The user has confirmed that they may call this target. */
  authorised: z.boolean().default(false),
  /** Asks for `sound` events, for a live display. */
  monitor: z.boolean().default(false),
  sip: sipOptionsSchema.default({}),
  websocket: websocketOptionsSchema.default({}),
  device: deviceOptionsSchema.prefault({}),
  /** Where to run the mock engine, for a target that is a connector which points at it. */
  mockEngine: z.string().trim().min(1).optional(),
});

export const measureOptionsSchema = callOptionsSchema.extend({
  turns: z.int().min(1).max(1000).default(5),
});

export type CallOptions = z.output<typeof callOptionsSchema>;
export type MeasureOptions = z.input<typeof measureOptionsSchema>;
