// Someone else's capture or recording: the calls found in it, before it is settled who the caller is.
import * as z from 'zod';
import { sourceSchema } from '../../report/context.ts';
import { nsSchema } from '../events.ts';
import type { LoadedCall, Refusal, SourceCall } from '../source.ts';
import type { CallTracks } from '../track.ts';

const endSchema = z.object({
  /** Such as `192.0.2.1:4000` or `the left channel`. */
  label: z.string(),
  /** The values of `--caller` that pick this end. */
  names: z.array(z.string()),
  /** What the agent is called, if this end is the agent. */
  identity: z.string(),
});
export type End = z.infer<typeof endSchema>;

export const callFactsSchema = z.object({
  ends: z.tuple([endSchema, endSchema]),
  /** Why the first end is the caller, such as `which sent the INVITE`. Without it, nothing says which is. */
  basis: z.string().optional(),
  answered_ns: nsSchema.optional(),
  /** Of a capture. */
  formats: z.array(z.object({ payload_type: z.int(), codec: z.string() })).optional(),
  /** Of a recording. */
  codec: z.string().optional(),
});
export type CallFacts = z.infer<typeof callFactsSchema>;

export const fileFactsSchema = z.object({ source: sourceSchema, notes: z.array(z.string()) });
export type FileFacts = z.infer<typeof fileFactsSchema>;

export type SideTracks = Omit<CallTracks, 'call' | 'answeredNs'> & Pick<LoadedCall, 'notes'>;

export interface ForeignCall extends Pick<SourceCall, 'call' | 'captures'> {
  readonly facts: CallFacts;
  /** With the first end as the caller. */
  load(): Promise<SideTracks>;
  /** Writes it to a file of its own, with no secret and nothing of any other call. */
  store(path: string): Promise<void>;
}

export interface ForeignFile extends FileFacts {
  /** For messages. */
  readonly path: string;
  readonly calls: readonly ForeignCall[];
  readonly refusals: readonly Refusal[];
  close(): void;
}

export function callRefusal(path: string, call: number, why: string): Refusal {
  return { path, call, reason: `${path}, call ${call}: ${why}` };
}
