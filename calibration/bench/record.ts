// What the bench finds of a phone, as it is printed and kept.

export const BENCH_FORMAT = 'turnscope-bench/1';

/** A loopback cannot say how the interface's delay divides between in and out, so each direction is an interval. */
export interface Interval {
  readonly low_ms: number;
  readonly high_ms: number;
}

export interface PhoneDelays {
  /** From audio in to RTP out. */
  readonly send: Interval;
  /** From RTP in to audio out. */
  readonly receive: Interval;
  /** Their sum, in which the interface's delay cancels. */
  readonly total_ms: number;
}

export type RepeatDiscard = 'send_not_heard' | 'receive_not_heard' | 'audio_glitch';

/** A marker each way. */
export type Repeat = { readonly repeat: number } & (
  | ({ readonly status: 'reported' } & PhoneDelays)
  | { readonly status: 'discarded'; readonly discard_reason: RepeatDiscard }
);

/** The delays are medians over the reported repeats. */
export interface BenchRecord extends PhoneDelays {
  readonly format: typeof BENCH_FORMAT;
  readonly measured_unix_ms: number;
  /** What the phone calls itself, if it registered. */
  readonly phone?: string;
  readonly codec: string;
  readonly device: string;
  readonly bound: 'estimate' | 'upper-bound';
  /** Why the total is only an upper bound, if it is. */
  readonly uncharacterised?: string;
  /** What is taken out, in sentences, and how far that may put the total off. */
  readonly notes: string;
  readonly uncertainty_ms: number;
  /** The range of the total over the repeats. */
  readonly spread_ms: number;
  readonly repeats: readonly Repeat[];
}

/** What to type into the phone. */
export interface PhoneSettings {
  readonly server: string;
  readonly port: number;
  readonly transport: string;
  /** Without one, the bench takes any name and password. */
  readonly user?: string;
  /** Without one, the bench takes a call to any number. */
  readonly number?: string;
  /** The bench rings the phone once it has registered. */
  readonly rings: boolean;
  /** Where the server is a loopback address: those of this machine that a phone on the network could reach. */
  readonly other_addresses?: readonly string[];
}
