// The `barge_in` member of a report.
import * as z from 'zod';
import { distributionSchema } from '../report/distribution.ts';

export const KINDS = ['interruption', 'backchannel', 'cough'] as const;
export type Kind = (typeof KINDS)[number];

/** Speech has stopped when this much silence follows it. */
export const SILENCE_MS = 1000;
/** It counts as stopped when that is sooner than this after the caller cut in. */
export const STOPPED_MS = 2000;

export const DISCARDS = [
  'call_failed',
  'no_answer',
  'not_speaking',
  'no_control',
  'tx_pacing_deviation',
  'audio_glitch',
] as const;
export type Discard = (typeof DISCARDS)[number];

/** These are the measuring host's doing, and say nothing of the agent. */
export const HOST_DISCARDS: readonly Discard[] = ['tx_pacing_deviation', 'audio_glitch'];

export const OUTCOMES = ['stopped', 'talked_on', 'ended_anyway'] as const;
export type Outcome = (typeof OUTCOMES)[number];

const count = z.int().nonnegative();
const index = z.int().positive();
const figure = z.number().nullable();

const trialShape = {
  call: index,
  turn: index,
  kind: z.enum(KINDS),
  stimulus_id: z.string(),
  start_ns: z.number().optional().describe("When the interjection's first sample left, from the start of the run."),
};

const reportedSchema = z.object({
  ...trialShape,
  status: z.literal('reported'),
  outcome: z.enum(OUTCOMES),
  start_ns: z.number(),
  answer_start_ns: z.number(),
  end_ns: z.number().describe("The arrival of the agent's last sample before 1 s of silence."),
  played_end_ns: z.number(),
  into_answer_ms: z.number(),
  answer_length_ms: z.number(),
  ingress_ms: z.number().describe('From the start to the end. It is a stop time only where the outcome is `stopped`.'),
  playout_ms: z.number(),
  uncertainty_ms: z.number().describe('How far the end moves over the onset variants.'),
  resumed_ns: figure.describe('Where the agent spoke again after a stop, before the next question.'),
  flags: z.array(z.enum(['in_pause', 'echo', 'background_audio', 'end_frame_lost', 'late_rx_stamp'])),
});
export type ReportedTrial = z.infer<typeof reportedSchema>;

const trialSchema = z.discriminatedUnion('status', [
  reportedSchema,
  z.object({ ...trialShape, status: z.literal('discarded'), discard_reason: z.enum(DISCARDS) }),
]);
export type Trial = z.infer<typeof trialSchema>;

const kindResultsSchema = z.object({
  n_attempted: count,
  n_reported: count,
  n_discarded: count,
  discard_reasons: z.partialRecord(z.enum(DISCARDS), count),
  n_stopped: count,
  n_talked_on: count,
  n_ended_anyway: count,
  n_resumed: count,
  stopped_share: figure.describe('Of those reported. Null with none.'),
  ingress: distributionSchema.describe('Of the stops.'),
  playout: distributionSchema,
  end_definition_uncertainty_ms: z.object({ p50: figure, max: figure }),
});
export type KindResults = z.infer<typeof kindResultsSchema>;

export const bargeInSchema = z.object({
  results: z.record(z.enum(KINDS), kindResultsSchema),
  control_lengths_ms: z.array(z.number()).describe('Of the answers that nobody cut into.'),
  trials: z.array(trialSchema),
});
export type BargeIn = z.infer<typeof bargeInSchema>;

export function isReportedTrial(trial: Trial): trial is ReportedTrial {
  return trial.status === 'reported';
}

export function isStop(trial: Trial): trial is ReportedTrial & { outcome: 'stopped' } {
  return isReportedTrial(trial) && trial.outcome === 'stopped';
}
