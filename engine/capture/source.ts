// What every run, capture and recording is once it has been opened.
import type { CaseVerdict } from '../cases/schema.ts';
import type { CallRecord, JudgedCall, ReportContext } from '../report/context.ts';
import type { CallTracks } from './track.ts';

export interface LoadedCall {
  readonly tracks: CallTracks;
  /** What only the reader knows, such as the network profile. */
  readonly record: Partial<CallRecord>;
  /** What was mended in it, for the report's notes. */
  readonly notes?: readonly string[];
  /** Of a SIP case. */
  readonly verdict?: CaseVerdict;
}

export interface SourceCall {
  /** From 1, within its folder or file. A report gives it as `source_call`. */
  readonly call: number;
  /** Reads and decodes the call, anew each time. It rejects with an InputError if the call cannot be read. */
  load(): Promise<LoadedCall>;
  /** The raw files that hold it. */
  captures(): Promise<JudgedCall['captures']>;
}

/** Calls to one agent, from one run or file. */
export interface Source {
  readonly context: ReportContext;
  readonly calls: readonly SourceCall[];
  /** The playout depth that a live run was made with. */
  readonly playoutMs?: number;
}

/** A file or call that was left out, and why. It is plain data. */
export interface Refusal {
  readonly path: string;
  readonly call?: number;
  /** A whole message, which names the file, the cause and the remedy. */
  readonly reason: string;
  /** Where the trouble is only that the caller is unknown: the values of `caller` to choose from. */
  readonly callers?: readonly string[];
}

export interface Opened {
  readonly sources: readonly Source[];
  readonly refusals: readonly Refusal[];
  /** Frees what a large capture holds on disk. No call can be loaded after it. */
  close(): void;
}

export function repeatRefusal(path: string): Refusal {
  return { path, reason: `${path} is a copy of another of the inputs, so it is not counted again.` };
}
