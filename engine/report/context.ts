// What a report needs besides the judged turns.

import * as z from 'zod';
import type { CallAnalysis } from '../analysis/turn.ts';
import type { Answers } from '../barge-in/answers.ts';
import { streamFindingsSchema } from '../capture/findings-schema.ts';
import { hostSchema } from '../capture/host.ts';
import type { Manifest } from '../capture/manifest.ts';
import type { CallTracks } from '../capture/track.ts';
import type { CaseVerdict } from '../cases/schema.ts';
import type { StimulusRecord } from '../stimuli/record.ts';
import type { CallEvidence } from '../traces/waterfalls/evidence.ts';

export const REFERENCE_POINTS = [
  'rtp-endpoint',
  'endpoint-audio',
  'websocket-endpoint',
  'host-capture',
  'bridge-recording',
  'carrier-recording',
  'unspecified-recording',
] as const;
export type ReferencePoint = (typeof REFERENCE_POINTS)[number];

/** A user's own characterisation of a reference point. */
export const declarationSchema = z.object({
  offset_ms: z.number().min(-60_000).max(60_000).describe('What the point adds. It is taken out of each figure.'),
  uncertainty_ms: z.number().min(0).max(60_000),
  evidence: z.string().trim().min(1).max(2000).describe('How the offset was found, or where that can be read.'),
});
export type Declaration = z.infer<typeof declarationSchema>;

export const sourceSchema = z.object({
  kind: z.enum(['run', 'capture', 'recording']),
  id: z.string().describe("A run's id, or a file's SHA-256."),
  name: z.string().describe("A run's target, or a file's name without its folder."),
  started_unix_ms: z.number().optional(),
  host: hostSchema.optional(),
  concurrency: z.int().optional(),
});
export type Source = z.infer<typeof sourceSchema>;

/** The codec of a call that never carried audio. Such a call is still counted, with the others of its profile. */
export const NO_CODEC = 'none';

export const callRecordSchema = z.object({
  call: z.int().positive(),
  profile: z.string().optional(),
  codec: z.string(),
  codec_delay_ms: z.number(),
  frame_period_ms: z.number(),
  sample_rate_hz: z.number(),
  played_out: z.boolean(),
  caller: z.string().optional().describe("In someone else's capture or recording: who was taken to be the caller."),
  failure: z.string().optional().describe('Why the call failed or ended early.'),
  worst_pacing_ms: z.number(),
  rtcp_round_trip_ms: z.number().optional(),
  findings: streamFindingsSchema.optional().describe("Of the agent's stream, where it came in packets."),
});
export type CallRecord = z.infer<typeof callRecordSchema>;

/** One run or file. It is plain data. */
export interface ReportContext {
  readonly source: Source;
  /** Of a live run. */
  readonly kind?: Manifest['kind'];
  readonly subject: Manifest['subject'];
  readonly point: Omit<Manifest['point'], 'reference_point'> & {
    readonly reference_point: ReferencePoint;
    readonly captured_at?: 'caller' | 'agent';
    readonly declaration?: Declaration;
  };
  readonly stimuli: readonly StimulusRecord[];
  readonly calibrations: Manifest['calibrations'];
  readonly notes?: readonly string[];
}

export interface JudgedCall {
  readonly record: CallRecord;
  readonly analysis: CallAnalysis;
  readonly evidence?: CallEvidence;
  readonly answers?: Answers;
  readonly verdict?: CaseVerdict;
  /** The call's raw files, by their names inside the run folder. */
  readonly captures: readonly { readonly uri: string; readonly sha256: string }[];
}

export function runContext(manifest: Manifest): ReportContext {
  const { id, target, started_unix_ms, host, settings, subject, point, stimuli, calibrations, notes } = manifest;
  const source: Source = { kind: 'run', id, name: target, started_unix_ms, host, concurrency: settings.concurrency };
  return { source, kind: manifest.kind, subject, point, stimuli, calibrations, notes };
}

/** What a call's tracks and analysis say of it. The reader adds what only it knows, such as the profile. */
export function callRecord(tracks: CallTracks, analysis: CallAnalysis): CallRecord {
  const carriedAudio = tracks.caller.samples.length + tracks.agent.samples.length > 0;
  return {
    call: tracks.call,
    codec: carriedAudio ? tracks.codec : NO_CODEC,
    codec_delay_ms: tracks.codecDelayMs,
    frame_period_ms: tracks.framePeriodMs,
    sample_rate_hz: tracks.agent.sampleRateHz,
    played_out: tracks.playedOut,
    failure: tracks.failure,
    worst_pacing_ms: analysis.worstPacingDeviationMs,
  };
}
