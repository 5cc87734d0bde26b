// mrl-report/1 (draft-nygate-ippm-mrl-00) as Turnscope writes it: the draft's members, and more of its own.
import * as z from 'zod';
import { analysisSettingsSchema } from '../analysis/settings.ts';
import { DISCARD_REASONS, TURN_FLAGS } from '../analysis/turn.ts';
import { bargeInSchema } from '../barge-in/schema.ts';
import { instrumentErrorSchema } from '../capture/instrument-error.ts';
import { caseVerdictSchema } from '../cases/schema.ts';
import { sha256Schema, stimulusRecordSchema } from '../stimuli/record.ts';
import { breakdownSchema } from '../traces/breakdown.ts';
import { callRecordSchema, declarationSchema, REFERENCE_POINTS, sourceSchema } from './context.ts';
import { distributionSchema } from './distribution.ts';

export const REPORT_SCHEMA = 'mrl-report/1';
export const BOUNDS = ['estimate', 'upper-bound', 'declared', 'lower-bound'] as const;
export type Bound = (typeof BOUNDS)[number];

const count = z.int().nonnegative();
const index = z.int().positive();
const figure = z.number().nullable();
const boundSchema = z.enum(BOUNDS);

export type { Distribution } from './distribution.ts';

export const resultsSchema = z
  .object({
    n_attempted: count,
    n_reported: count,
    n_discarded: count,
    discard_reasons: z.partialRecord(z.enum(DISCARD_REASONS), count),
    ingress: distributionSchema,
    playout: distributionSchema,
    onset_definition_uncertainty_ms: z.object({ p50: figure, max: figure }),
    continuity: z.object({
      gap_p50_ms: figure,
      gap_max_ms: figure,
      n_discontiguous: count,
      contiguous: distributionSchema,
    }),
    answer: distributionSchema.describe('To the answer, after any holding line, over the turns that had one.'),
    answer_source: z.enum(['inferred', 'trace', 'mixed']),
    n_without_answer: count.describe('Reported turns in which a trace shows only an apology or a holding line.'),
    n_negative: count.describe('Reported turns in which the agent started before the caller ended.'),
    advisory_flags: z.partialRecord(z.enum(TURN_FLAGS), count),
    turn_indices: z.array(index),
    bound: boundSchema,
  })
  .meta({ id: 'results' });
export type Results = z.infer<typeof resultsSchema>;

const byVariantSchema = z
  .object({ sensitive: figure, headline: figure, strict: figure })
  .meta({ id: 'by_variant', description: 'Null where a variant found no onset.' });

/** Where a turn lies in its call's tracks, as far as it got: the question in the caller's, and the rest in the agent's. */
const samplesSchema = z
  .object({ question_start: z.int(), speech_end: z.int(), search_start: z.int(), search_end: z.int() })
  .partial();

const turnShape = {
  id: z.string(),
  call: index,
  turn: index,
  stimulus_id: z.string().optional(),
  flags: z.array(z.enum(TURN_FLAGS)),
  pacing_deviation_ms: z.number(),
  unprompted_end_ns: figure,
  noise_floor_dbov: figure,
  thresholds_dbov: byVariantSchema.optional().describe('The levels really used, raised over any background sound.'),
};

const reportedSchema = z.object({
  ...turnShape,
  status: z.literal('reported'),
  t0_ns: z.number().describe('From the start of the run or file.'),
  t1_ns: z.number().describe('The arrival of the onset, before any codec delay or declared offset is taken out.'),
  figure: z.object({ ingress_ms: z.number(), playout_ms: z.number() }).describe('Under the headline variant.'),
  ingress_ms: byVariantSchema,
  playout_ms: byVariantSchema,
  onset_uncertainty_ms: z.number(),
  t0_uncertainty_ms: z.number(),
  continuity_gap_ms: z.number(),
  contiguous_ms: z.number(),
  answer_ms: figure.describe('Null where a trace shows that no answer came.'),
  answer_source: z.enum(['inferred', 'trace']),
  samples: samplesSchema.extend({ onset: byVariantSchema, contiguous: z.int(), answer: z.int(), reply_end: z.int() }),
  loss_share: z.number(),
  late_share: z.number(),
  bound: boundSchema,
});
export type ReportedMeasurement = z.infer<typeof reportedSchema>;

const discardedSchema = z.object({
  ...turnShape,
  status: z.literal('discarded'),
  discard_reason: z.enum(DISCARD_REASONS),
  t0_ns: z.number().optional(),
  samples: samplesSchema,
});

const measurementSchema = z.discriminatedUnion('status', [reportedSchema, discardedSchema]);
export type Measurement = z.infer<typeof measurementSchema>;

export const reportSchema = z.object({
  schema: z.literal(REPORT_SCHEMA),
  instrument: z.object({
    name: z.string(),
    version: z.string(),
    calibration: instrumentErrorSchema.nullable().describe('Of pooled runs, the worst.'),
  }),
  measurement: z.object({
    reference_point: z.enum(REFERENCE_POINTS),
    reference_point_notes: z.string(),
    reference_point_uncharacterised: z.string().optional().describe('Why not, and what would characterise it.'),
    reference_point_uncertainty_ms: z.number().optional().describe('What the point adds to the uncertainty.'),
    captured_at: z.enum(['caller', 'agent']).optional().describe('The side at which the user says a file was made.'),
    declaration: declarationSchema.optional(),
    codec: z.string(),
    codec_delay_ms: z.number().describe('Taken out of each figure.'),
    frame_period_ms: z.number(),
    sample_rate_hz: z.number(),
    played_out: z.boolean().describe('The audio had been played out, so ingress and playout are one figure.'),
    network_profile: z.string().optional(),
    ...analysisSettingsSchema.shape,
    non_standard: z.array(z.string()).describe('The settings that differ from the standard ones.'),
  }),
  subject: z.object({
    sut_identifier: z.string(),
    sut_config_sha256: z.string().optional(),
    stimulus_id: z.string().describe('Of several, their names between commas.'),
    stimulus_sha256: sha256Schema.describe('Of several, the digest of their sorted digests, one a line.'),
    stimuli: z.array(stimulusRecordSchema),
  }),
  results: resultsSchema,
  results_by_turn: z.object({ first: resultsSchema, later: resultsSchema }),
  results_by_stimulus: z.array(z.object({ stimulus_id: z.string(), results: resultsSchema })),
  bound_reasons: z
    .array(z.object({ why: z.string(), remedy: z.string().optional() }))
    .describe('Why `results.bound` is what it is, and how to improve it.'),
  host_limited: z.boolean().describe('The measuring host lost more than 5% of the turns.'),
  notes: z.array(z.string()),
  breakdowns: z.array(breakdownSchema).optional(),
  barge_in: bargeInSchema
    .optional()
    .describe('Of a barge-in run, whose `measurements` are the turns that nobody cut into.'),
  cases: z.array(caseVerdictSchema).optional().describe('Of a run of SIP cases, which measures no turn.'),
  sources: z.array(sourceSchema).describe('The runs or files that the turns come from.'),
  calls: z.array(callRecordSchema.extend({ source: count, source_call: index })),
  measurements: z.array(measurementSchema),
  captures: z.array(z.object({ id: z.string(), sha256: sha256Schema, uri: z.string() })),
});
export type Report = z.infer<typeof reportSchema>;
export type ReportCall = Report['calls'][number];

export function isReported(measurement: Measurement): measurement is ReportedMeasurement {
  return measurement.status === 'reported';
}

export type RunKind = 'measure' | 'barge-in' | 'cases';

/** Runs of different kinds are never pooled. */
export function kindOfRun({ cases, barge_in }: Pick<Report, 'cases' | 'barge_in'>): RunKind {
  if (cases) return 'cases';
  return barge_in ? 'barge-in' : 'measure';
}

export function areTimedTurns(reports: readonly Report[]): boolean {
  return reports.every((report) => kindOfRun(report) === 'measure');
}
