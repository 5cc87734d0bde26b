// What the stimulus jobs take and give. A `stimulus` is a name from the library, or a file's path.
import * as z from 'zod';
import type { Audio } from '../../engine/audio/audio.ts';
import type { StimulusKind, StimulusRecord } from '../../engine/stimuli/record.ts';

const stimulus = z.string().min(1);
const instantMs = z.number().nonnegative();

export const listStimuliOptionsSchema = z.object({
  /** Without any, the library is listed. */
  stimuli: z.array(stimulus).default([]),
  /** Also the sounds that are not questions: the responder's voice, interruptions and so on. */
  all: z.boolean().default(false),
});
export type ListStimuliOptions = z.input<typeof listStimuliOptionsSchema>;

export const stimulusOptionsSchema = z.object({ stimulus });
export type StimulusOptions = z.input<typeof stimulusOptionsSchema>;

export const importStimuliOptionsSchema = z.union([
  z.object({ paths: z.array(z.string().min(1)).min(1) }),
  z.object({
    name: z.string(),
    text: z.string().max(1000).optional(),
    samples: z.custom<Int16Array>((value) => value instanceof Int16Array),
    sampleRateHz: z.int().positive(),
  }),
]);
export type ImportStimuliOptions = z.input<typeof importStimuliOptionsSchema>;

/** Times count from the file's start, and go to the nearest sample. What is left out stays as it is. */
export const annotateStimulusOptionsSchema = z.object({
  stimulus,
  speechStartMs: instantMs.optional(),
  speechEndMs: instantMs.optional(),
  /** Null takes the mark away. */
  commandStartMs: instantMs.nullable().optional(),
  /** Goes back to Turnscope's own annotation first. */
  reset: z.boolean().default(false),
});
export type AnnotateStimulusOptions = z.input<typeof annotateStimulusOptionsSchema>;

export interface ListedStimulus extends StimulusRecord {
  readonly origin: 'built-in' | 'imported' | 'file';
  readonly kind: StimulusKind;
  readonly voice?: string;
}

export interface OpenedStimulus {
  readonly stimulus: ListedStimulus;
  readonly audio: Audio;
}
