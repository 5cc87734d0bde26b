// calls/NNNN.events.jsonl: what the caller did and when. It holds no derived figure and no secret.
import * as z from 'zod';
import { KINDS } from '../barge-in/schema.ts';
import type { Ns } from '../time.ts';

export const nsSchema = z.number() as unknown as z.ZodType<Ns, number>;
const count = z.int().nonnegative();

/** A place in what was sent: the frame, counted from 0 over audio frames only, and a sample in it. */
const sentPositionSchema = z.object({ frame: count, offset: count });
export type SentPosition = z.infer<typeof sentPositionSchema>;

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), at_ns: nsSchema, ...shape });

export const callEventSchema = z.discriminatedUnion('type', [
  /** `plan` holds the stimulus of each turn to come. `scenario` names a case or other script than plain turns. */
  event('dial', {
    profile: z.string(),
    plan: z.array(z.string()),
    /** For each turn, the sound that is to cut into its answer, if any. */
    interjections: z.array(z.object({ stimulus: z.string(), kind: z.enum(KINDS) }).nullable()).optional(),
    scenario: z.string().optional(),
  }),
  event('answered', {}),
  /** The RTP session as agreed, again after each change. `local` and `source` are as the capture shows them. */
  event('media', {
    local: z.object({ address: z.string(), port: count }),
    formats: z.array(z.object({ payload_type: count, codec: z.string() })),
  }),
  /** Only media from here is the agent's, until the next such event. What came from `stray_port` before never was. */
  event('latched', { source: z.object({ address: z.string(), port: count }), stray_port: count.optional() }),
  event('greeting_end', {}),
  event('turn_start', { turn: count, stimulus: z.string(), start: sentPositionSchema }),
  event('turn_end', { turn: count }),
  /** Sound spoken over an answer. */
  event('interjection', { turn: count, stimulus: z.string(), start: sentPositionSchema }),
  /** A case's own call came to nothing, for this reason, and a plain one follows. */
  event('control', { reason: z.string() }),
  /** The caller's process stood still until now. */
  event('stall', { duration_ms: z.number().positive() }),
  /** Wall time at this instant. `step_ms` is how far it jumped against the monotonic clock since the last reading. */
  event('wall_clock', { unix_ms: z.number(), step_ms: z.number().optional() }),
  /** `stopped` is the user's doing, so turns not yet spoken were never attempted. */
  event('ended', { by: z.enum(['caller', 'agent', 'failure', 'limit', 'stopped']), reason: z.string().optional() }),
]);

export type CallEvent = z.infer<typeof callEventSchema>;
