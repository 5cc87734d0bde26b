// Where a measured wait went: a waterfall for each reported turn, from one kind of evidence.
import * as z from 'zod';
import { endpointerSchema, traceSchema } from './schema.ts';

/** The part of a measured wait that the agent's trace does not account for. */
export const REMAINDER = 'remainder';

const audioChangeSchema = z.object({
  direction: z.enum(['uplink', 'downlink']),
  change: z.enum(['cut-short', 'stretched', 'shortened', 're-encoded']),
  /** How much sound was lost or gained. */
  by_ms: z.number().optional(),
});
export type AudioChange = z.infer<typeof audioChangeSchema>;

const waterfallSchema = z.object({
  call: z.int(),
  turn: z.int(),
  /** The turn's ingress MRL. */
  total_ms: z.number(),
  /** Each starts where the one before ends, the first at t0, and they sum to the total. One can be negative. */
  stages: z.array(z.object({ name: z.string(), ms: z.number() })),
  endpointer: endpointerSchema.optional(),
  audio_changes: z.array(audioChangeSchema).optional(),
});
export type Waterfall = z.infer<typeof waterfallSchema>;

export const breakdownSchema = z.object({
  evidence: z.enum(['realtime-events', 'mock-engine', 'trace']),
  title: z.string(),
  stages: traceSchema.shape.summary.shape.stages,
  waterfalls: z.array(waterfallSchema),
  /** Of a joined trace. */
  ledger: traceSchema.shape.ledger.optional(),
  /** The trace's clock minus the run's. It includes the caller's way to the agent. */
  clock_offset_ms: z.number().optional(),
  /** What this evidence cannot show. */
  notes: z.array(z.string()),
});
export type Breakdown = z.infer<typeof breakdownSchema>;
