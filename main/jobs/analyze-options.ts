// What the analyze job takes and gives. It is free of Node, so the window shares it.
import * as z from 'zod';
import { analysisSettingsSchema, VARIANT_NAMES } from '../../engine/analysis/settings.ts';
import { choicesSchema } from '../../engine/capture/choices.ts';
import type { Refusal } from '../../engine/capture/source.ts';
import type { Report } from '../../engine/report/schema.ts';
import { traceOptionsSchema } from '../../engine/traces/options.ts';
import type { Trace } from '../../engine/traces/schema.ts';

export const analyzeOptionsSchema = z
  .object({
    /** Run folders, captures, recordings, traces, and folders of them. */
    paths: z.array(z.string().min(1)).min(1),
    /** The two paths are the caller's and the agent's side of one call. */
    pair: z.boolean().default(false),
    choices: choicesSchema.default({}),
    /** By default the standard ones, with the playout depth that a run was made with. */
    settings: analysisSettingsSchema.optional(),
    playoutMs: z.number().min(0).max(1000).optional(),
    variant: z.enum(VARIANT_NAMES).optional(),
    /** Traces that must fit the measured turns. Of one among the paths, a misfit is only a refusal. */
    joins: z.array(z.string().min(1)).default([]),
    trace: traceOptionsSchema.default({}),
    /** A new folder. Captures and recordings are imported into it as a run; of live runs it gets only the report. */
    out: z.string().min(1).optional(),
  })
  .refine(({ pair, paths }) => !pair || paths.length === 2, "--pair takes two files: the caller's, then the agent's");

export type AnalyzeOptions = z.input<typeof analyzeOptionsSchema>;
export type CheckedAnalyzeOptions = z.output<typeof analyzeOptionsSchema>;

/** `done` counts runs and files, and has a fraction for the calls of one that is under way. */
export interface AnalyzeEvent {
  readonly type: 'importing' | 'analysing';
  readonly path: string;
  readonly done: number;
  readonly total: number;
}

export interface AnalyzeResult {
  /** One for each group of comparable turns. */
  readonly reports: Report[];
  /** The agent's own view, where traces were given. Those that fit have been joined to the reports. */
  readonly traces?: Trace[];
  /** What was left out. The job rejects only for bad options, and for live runs that cannot be pooled. */
  readonly refusals: Refusal[];
  /** What `out` made, unless there was nothing to put in it. */
  readonly folder?: string;
}
