// What a run, a report and the window know of a stimulus, without its sound.
import * as z from 'zod';

const sample = z.int().nonnegative();

export const sha256Schema = z.string().regex(/^[0-9a-f]{64}$/);

/** One path segment that no system treats specially, since a run folder from elsewhere names its files with it. */
const safeNameSchema = z.string().regex(/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,99}$/u);

export const annotationSchema = z.object({
  speech_start_sample: sample,
  /** The last speech sample, which sets t0. */
  speech_end_sample: sample,
  /** Where the command starts, after a wake word. The search for a response starts there. */
  command_start_sample: sample.optional(),
});
export type Annotation = z.infer<typeof annotationSchema>;

export const stimulusRecordSchema = z.object({
  id: safeNameSchema,
  /** Of the file's bytes. */
  sha256: sha256Schema,
  file: safeNameSchema,
  text: z.string().optional(),
  sample_rate_hz: z.int().positive(),
  sample_count: z.int().positive(),
  ...annotationSchema.shape,
  /** The user moved the annotation from where Turnscope put it. */
  moved: z.boolean(),
});
export type StimulusRecord = z.infer<typeof stimulusRecordSchema>;

export const STIMULUS_KINDS = [
  'question',
  'probe',
  'transfer',
  'interruption',
  'backchannel',
  'cough',
  'greeting',
  'answer',
  'short-answer',
  'long-answer',
  'filler',
  'holding',
] as const;
export type StimulusKind = (typeof STIMULUS_KINDS)[number];

/** Where one of a stimulus's samples lies once it plays at another rate: the nearest sample to the same instant. */
export function sampleAtRate(record: Pick<StimulusRecord, 'sample_rate_hz'>, index: number, rateHz: number): number {
  return Math.round((index * rateHz) / record.sample_rate_hz);
}
