// calls/NNNN.ws.jsonl: a header, then every message of the call with its stamp, in the order of the stamps.
import * as z from 'zod';
import { nsSchema } from '../../capture/events.ts';
import { PCM_RATES_HZ, PROTOCOL_NAMES } from './options.ts';
import { ENCODINGS } from './wire-audio.ts';

export const CAPTURE_EXTENSION = 'ws.jsonl';
export const CAPTURE_FORMAT = 'turnscope-websocket/1';

export const captureHeaderSchema = z.object({
  format: z.literal(CAPTURE_FORMAT),
  protocol: z.enum(PROTOCOL_NAMES),
  codec: z.enum(ENCODINGS),
  sample_rate_hz: z.literal(PCM_RATES_HZ),
});
export type CaptureHeader = z.infer<typeof captureHeaderSchema>;

export const capturedSchema = z.object({
  at_ns: nsSchema,
  from: z.enum(['caller', 'agent']),
  /** When a message of the agent's was read. Its `at_ns` is the kernel's stamp, where there is one. */
  read_ns: nsSchema.optional(),
  /** When a frame of the caller's audio should have left. */
  due_ns: nsSchema.optional(),
  text: z.string().optional(),
  /** A binary message. */
  base64: z.string().optional(),
});
export type Captured = z.infer<typeof capturedSchema>;
