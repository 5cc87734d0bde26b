// How each kind of line reads its own captures back.
import type { CallRecord } from '../report/context.ts';
import type { CallEvent } from './events.ts';
import type { Manifest } from './manifest.ts';
import type { CallTracks } from './track.ts';

/** One call of a run folder. Its files may end in mid-record, since they are read during the call and after a crash. */
export interface StoredCall {
  readonly manifest: Manifest;
  readonly call: number;
  readonly events: readonly CallEvent[];
  /** The path of `calls/NNNN.<extension>`, or undefined if the call has no such file. */
  file(extension: string): string | undefined;
}

/** The script, the answer and the failure come from the events, alike for every line. */
export interface LineTracks extends Omit<CallTracks, 'call' | 'script' | 'answeredNs' | 'failure'> {
  /**
   * For a line that changed codec in mid-call: the rate at which one of the caller's frames was played, and the delay
   * of its codec, which `codecDelayMs` then leaves out.
   */
  readonly codecOfFrame?: (frame: number) => { readonly sampleRateHz: number; readonly delayMs: number };
  /** What else the report should say of the call. */
  readonly record?: Partial<CallRecord>;
}

/** The caller's frames must be those that a `SentPosition` counts. A call with no capture gives empty tracks. */
export type LineReader = (stored: StoredCall) => Promise<LineTracks>;

export const LINE_READERS: Record<Manifest['line']['kind'], () => Promise<LineReader>> = {
  rtp: async () => (await import('./rtp-call.ts')).readRtpLine,
  websocket: async () => (await import('../lines/websocket/read-call.ts')).readWebsocketLine,
  device: async () => (await import('../lines/device/read-call.ts')).readDeviceLine,
};
