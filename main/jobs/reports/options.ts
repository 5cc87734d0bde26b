// What the jobs on reports take. It is free of Node, so the window shares it.
import * as z from 'zod';
import { statementSchema } from '../../../engine/report/provenance.ts';
import { analyzeOptionsSchema } from '../analyze-options.ts';

export const EXPORT_FORMATS = {
  html: 'Interactive report',
  pdf: 'Lab report',
  zip: 'Evidence bundle',
  json: 'mrl-report/1',
  csv: 'Table of turns',
  md: 'Markdown summary',
  wav: 'Both sides as audio',
} as const;
export type ExportFormat = keyof typeof EXPORT_FORMATS;

const path = z.string().min(1);

/** As for `analyze`, and its paths may also be JSON reports and evidence bundles. */
const sourceSchema = analyzeOptionsSchema.refine(({ out }) => out === undefined, 'takes no folder to write to');

export const exportOptionsSchema = z.object({
  source: sourceSchema,
  /** Each one's extension picks its format. */
  files: z.array(path).min(1),
  sign: z.boolean().default(true),
  /** Without it, no sample of any voice is written. */
  audio: z.boolean().default(true),
  /** For a WAV file: the one call that it holds. */
  call: z.int().positive().optional(),
  statement: statementSchema.default({}),
});
export type ExportOptions = z.input<typeof exportOptionsSchema>;

export const signOptionsSchema = z.object({ file: path, statement: statementSchema.default({}) });
export type SignOptions = z.input<typeof signOptionsSchema>;

export const verifyOptionsSchema = z.object({
  file: path,
  /** Key files, or keys' lines. Where any is given, no other key counts. */
  keys: z.array(path).default([]),
});
export type VerifyOptions = z.input<typeof verifyOptionsSchema>;

export const compareOptionsSchema = z.object({ a: sourceSchema, b: sourceSchema });
export type CompareOptions = z.input<typeof compareOptionsSchema>;

export const checkOptionsSchema = z.object({
  source: sourceSchema,
  policy: path,
  /** False leaves the policy's [regression] table out, as for the run that makes the first baseline. */
  baseline: z.union([sourceSchema, z.literal(false)]).optional(),
});
export type CheckOptions = z.input<typeof checkOptionsSchema>;
