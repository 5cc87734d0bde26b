import * as z from 'zod';
import { CODEC_NAMES } from '../../engine/audio/codec-names.ts';
import { deviceOptionsSchema } from '../../engine/lines/device/options.ts';
import { sipOptionsSchema } from '../../engine/lines/sip/options.ts';
import { mockEngineOptionsSchema } from '../mock-engine/options.ts';

const spanMs = z.number().min(0).max(60_000);

export const responderOptionsSchema = z.object({
  listen: z.string().default('sip:127.0.0.1:0'),
  /** From the question's last speech sample to the answer's first. Answers take them in rotation. */
  delaysMs: z.array(z.number().min(-2000).max(60_000)).min(1).default([457]),
  /** Questions to know by their start, besides the built-in ones. */
  stimuli: z.array(z.string()).default([]),
  answer: z.enum(['answer', 'short-answer', 'long-answer']).default('answer'),
  greeting: z.boolean().default(false),
  /** Says one word first, or a two-second holding line, and is then silent for this long before the answer. */
  fillerMs: spanMs.optional(),
  holdingMs: spanMs.optional(),
  /** Fades each reply in over this long. */
  rampMs: spanMs.default(0),
  noiseDbov: z.number().min(-90).max(-20).optional(),
  /** Leaves every turn whose number is a multiple of this unanswered. */
  silentEvery: z.int().positive().optional(),
  /**
   * From an interjection's first sample to the answer's last, in rotation; `never` talks on. Without it the answer stops
   * as soon as it can, and the interjection is taken for a question.
   */
  stopDelaysMs: z
    .array(z.union([spanMs, z.literal('never')]))
    .min(1)
    .optional(),
  /** The sound that asks for a transfer, in place of the built-in line. */
  transferLine: z.string().optional(),
  /** One of the named SIP faults, for every call that does not ask for its own. */
  fault: z.string().optional(),
  /** Sends packets only while it speaks. */
  dtx: z.boolean().default(false),
  /** Sends the first packet of every such answer off the frame grid. */
  offGridEvery: z.int().positive().optional(),
  /** How far ahead RTP is queued. An unknown question cannot be answered sooner than this after it ends. */
  leadMs: z.number().min(40).max(1000).default(60),
  codecs: z.tuple([z.enum(CODEC_NAMES)], z.enum(CODEC_NAMES)).default([...CODEC_NAMES]),
  sip: sipOptionsSchema.default({}),
  device: deviceOptionsSchema.prefault({}),
  engine: mockEngineOptionsSchema.prefault({}),
});

export type ResponderOptions = z.output<typeof responderOptionsSchema>;
export type ResponderInput = z.input<typeof responderOptionsSchema>;
