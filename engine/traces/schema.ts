// turnscope-trace/1: an agent's own view of its turns. It is never MRL, and is never pooled with it.
import * as z from 'zod';

export const TRACE_SCHEMA = 'turnscope-trace/1';
const TRACE_SOURCES = ['livekit', 'pipecat', 'realtime', 'rasa', 'jsonl'] as const;
export const TRACE_OUTCOMES = [
  'responded',
  'agent-initiated',
  'speculative',
  'silent',
  'error',
  'unclassified',
] as const;
export type TraceSource = (typeof TRACE_SOURCES)[number];
export type TraceOutcome = (typeof TRACE_OUTCOMES)[number];

const count = z.int().nonnegative();
/** By stage, in the order in which they happen. A stage that the trace lacks is absent, never zero. */
const stagesSchema = z.record(z.string(), z.number());
export type Stages = z.infer<typeof stagesSchema>;

export const outputSchema = z.object({ kind: z.enum(['holding', 'apology', 'answer']), after_ms: z.number() });
export type Output = z.infer<typeof outputSchema>;

/** Pauses inside one question: those that the endpointer took for its end, and those that it sat through. */
export const endpointerSchema = z.object({ fired: count, held: count.optional() });

const traceTurnSchema = z.object({
  id: z.string(),
  outcome: z.enum(TRACE_OUTCOMES),
  /** When the turn's clocks start, on the agent's clock. */
  at_ms: z.number().nullable(),
  first_output_ms: z.number().nullable(),
  /** Null where the trace does not tell holding lines from answers. */
  answer_ms: z.number().nullable(),
  stages_ms: stagesSchema,
  /** Parts of the first stage, which must not be added to it. */
  inside_ms: stagesSchema.optional(),
  /** The latency that the agent's framework itself states. */
  own_figure_ms: z.number().optional(),
  /** What the agent said, where the trace marks holding lines and apologies. */
  outputs: z.array(outputSchema).optional(),
  llm_calls: count.optional(),
  endpointer: endpointerSchema.optional(),
  /** Present only when the user gave a timeout. */
  retried: z.boolean().optional(),
});
export type TraceTurn = z.infer<typeof traceTurnSchema>;

const spreadSchema = z.object({ n: count, p50_ms: z.number(), p95_ms: z.number(), max_ms: z.number() });
export type Spread = z.infer<typeof spreadSchema>;

/** Percentiles of stages do not add up, so a share is given at the median alone: of the sum of the stages' medians. */
const stageSummarySchema = spreadSchema.extend({ name: z.string(), share_at_median: z.number().nullable() });
export type StageSummary = z.infer<typeof stageSummarySchema>;

export const traceSchema = z.object({
  schema: z.literal(TRACE_SCHEMA),
  source: z.enum(TRACE_SOURCES),
  /** Such as `LiveKit metrics records`. */
  title: z.string(),
  files: z.array(z.string()),
  /** The trace's clock minus that of the measured turns, where the user gave it. */
  given_clock_offset_ms: z.number().optional(),
  ledger: z.record(z.enum(TRACE_OUTCOMES), count),
  /** Over the turns that responded. */
  summary: z.object({
    first_output: spreadSchema.nullable(),
    own_figure: spreadSchema.nullable(),
    answer: spreadSchema.nullable(),
    stages: z.array(stageSummarySchema),
    inside: z.array(stageSummarySchema),
    /** All calls, the discarded ones too. */
    llm_calls_per_answered_turn: z.number().nullable(),
    n_apologies: count,
    n_retried: count.nullable(),
  }),
  notes: z.array(z.string()),
  turns: z.array(traceTurnSchema),
});
export type Trace = z.infer<typeof traceSchema>;
