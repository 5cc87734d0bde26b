// Any tool's mrl-report/1. Only what the draft requires is required, and what cannot be used is left out.
import * as z from 'zod';
import { analysisSettingsSchema } from '../analysis/settings.ts';
import { bargeInSchema } from '../barge-in/schema.ts';
import { caseVerdictSchema } from '../cases/schema.ts';
import { declarationSchema } from './context.ts';
import { BOUNDS, REPORT_SCHEMA } from './schema.ts';

const MOST_TURNS = 1_000_000;
const count = z.int().nonnegative().max(MOST_TURNS);
const ifUsable = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);
const figures = z.object({ p50_ms: z.number().nullish(), p95_ms: z.number().nullish() }).nullish();
const clockError = z.object({ bias_ms: z.number(), p95_abs_error_ms: z.number().nonnegative() });
const underVariants = z.union([z.number(), z.record(z.string(), z.number().nullable())]).nullish();

const turnSchema = z.object({
  call: ifUsable(z.union([z.number(), z.string()])),
  stimulus_id: ifUsable(z.string()),
  status: ifUsable(z.string()),
  discard_reason: ifUsable(z.string()),
  flags: ifUsable(z.array(z.string())),
  bound: ifUsable(z.enum(BOUNDS)),
  ingress_ms: underVariants,
  playout_ms: underVariants,
  contiguous_ms: z.number().nullish(),
  answer_ms: z.number().nullish(),
});

export const anyReportSchema = z.object({
  schema: z.literal(REPORT_SCHEMA),
  instrument: z.object({
    name: z.string(),
    version: z.string(),
    calibration: z.object({ ingress: clockError, playout: clockError }).nullable(),
  }),
  measurement: z.object({
    ...analysisSettingsSchema.partial().shape,
    reference_point: z.string(),
    reference_point_uncertainty_ms: ifUsable(z.number().nonnegative()),
    captured_at: ifUsable(z.string()),
    declaration: ifUsable(declarationSchema),
    codec: z.string(),
    frame_period_ms: z.number(),
    sample_rate_hz: z.number(),
    network_profile: ifUsable(z.string()),
    playout_target_ms: z.number(),
    onset_variants: z.array(
      z.object({ name: z.string(), margin_db: z.number(), absolute_dbov: z.number(), sustain_ms: z.number() }),
    ),
    headline_variant: z.string(),
    pacing_limit_ms: ifUsable(z.number()),
  }),
  subject: z.object({
    sut_identifier: z.string(),
    sut_config_sha256: ifUsable(z.string()),
    stimulus_id: z.string(),
    stimulus_sha256: z.string(),
    stimuli: ifUsable(z.array(z.object({ id: z.string(), sha256: z.string(), speech_end_sample: z.number() }))),
  }),
  results: z
    .object({
      n_attempted: count,
      n_reported: count,
      n_discarded: count,
      discard_reasons: z.record(z.string(), count.optional()),
      ingress: figures,
      playout: figures,
      onset_definition_uncertainty_ms: ifUsable(z.object({ p50: z.number().nonnegative().nullable() })),
      continuity: ifUsable(z.object({ contiguous: figures })),
      answer: ifUsable(figures),
      answer_source: ifUsable(z.enum(['inferred', 'trace', 'mixed'])),
      turn_indices: ifUsable(z.array(z.int())),
      bound: ifUsable(z.enum(BOUNDS)),
    })
    .refine((r) => r.n_attempted === r.n_reported + r.n_discarded, 'n_attempted must be n_reported plus n_discarded')
    .refine(
      (r) => Object.values(r.discard_reasons).reduce((sum: number, n) => sum + (n ?? 0), 0) === r.n_discarded,
      'discard_reasons must sum to n_discarded',
    ),
  sources: ifUsable(
    z.array(
      z.object({ id: z.string(), host: z.object({ id: z.string() }).optional(), concurrency: z.int().optional() }),
    ),
  ),
  measurements: ifUsable(z.array(turnSchema)),
  barge_in: ifUsable(bargeInSchema),
  cases: ifUsable(z.array(caseVerdictSchema)),
});

/** One of Turnscope's own reports is one of these too. */
export type AnyReport = z.infer<typeof anyReportSchema>;
