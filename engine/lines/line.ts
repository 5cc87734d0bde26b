// What Turnscope can talk through. The caller and the reference responder both hold a Line, from opposite ends.
import type { Audio } from '../audio/audio.ts';
import type { CallEvent, SentPosition } from '../capture/events.ts';
import type { RunClock } from '../run-clock.ts';
import type { Ns } from '../time.ts';

/** Sound that a line has taken on to send. */
export interface Playback {
  readonly start: SentPosition;
  /** When its first sample is due to leave. */
  readonly startNs: Ns;
  /** When a sample really left, once it has; undefined if the line closed first. */
  sentAt(sample: number): Promise<Ns | undefined>;
  /** Silences it from an instant on, or as soon after as the line can, and says from when. */
  stop(atNs?: Ns): Ns;
}

/** A connected call. It sends silence, in real time, whenever it has nothing to play. */
export interface Line {
  /** The rate that `play` takes. It can change in mid-call. */
  readonly sampleRateHz: number;
  /** Starts on the sample nearest to `atNs`, or else as soon as it can. Sounds that overlap are mixed. */
  play(samples: Int16Array, atNs?: Ns): Playback;
  /** On a line that can lose samples unnoticed: starts to watch. The result says if all was steady until it is called. */
  watch?(): Promise<() => Promise<boolean>>;
  /** Resolves once the far end has had its goodbye, or time is up for one. It is safe to call twice. */
  hangUp(): Promise<void>;
}

/** Where a line puts its raw capture. Each write reaches the system within a second, and before any later event. */
export interface CallRecorder {
  event(event: CallEvent): void;
  /** Appends to `calls/NNNN.<extension>`. It copies the bytes. */
  append(extension: string, bytes: Uint8Array): void;
  /** Appends a packet to `calls/NNNN.pcapng`. Secrets must be blanked, and SRTP decrypted, before this. */
  packet(packet: RecordedPacket): void;
}

/** For a call of which nothing is kept. */
export const NO_RECORDER: CallRecorder = { event() {}, append() {}, packet() {} };

export interface Endpoint {
  readonly address: string;
  readonly port: number;
}

export interface RecordedPacket {
  readonly atNs: Ns;
  readonly kernelNs?: Ns;
  readonly direction: 'sent' | 'received';
  /** A message from TLS or a WebSocket is recorded as plain TCP. */
  readonly transport: 'udp' | 'tcp';
  readonly source: Endpoint;
  readonly destination: Endpoint;
  readonly payload: Uint8Array;
}

/** What a line is given, and whom it tells. */
export interface LineContext {
  readonly clock: RunClock;
  readonly recorder: CallRecorder;
  /** The name of a network profile. */
  readonly profile: string;
  /** Decides what the profile does to each packet. */
  readonly seed?: number;
  /**
   * Sound from the far end as it comes in, early media included. The samples are the listener's to keep. A line that
   * can lose or reorder audio gives `firstSample`, the place of this piece on the sender's timeline.
   */
  heard(audio: Audio, atNs: Ns, firstSample?: number): void;
  /** The line went down without `hangUp`: the far end ended the call, or it broke. */
  ended(by: 'agent' | 'failure', reason: string): void;
}

/** Makes calls to one target. It holds what they share, such as a SIP socket or an audio device. */
export interface Dialer<Connected extends Line = Line> {
  /** Its calls are made by the far end, so the wait for one is no part of its length. */
  readonly waitsToBeCalled?: boolean;
  /** The rate that its lines are expected to have, so that sounds can be resampled before a call. */
  readonly sampleRateHz: number;
  /** Resolves when the call is answered, and rejects with a CallError that names the cause and the remedy. */
  dial(context: LineContext, signal: AbortSignal): Promise<Connected>;
  close(): Promise<void>;
}

/** Takes calls at one address. */
export interface Listener<Connected extends Line = Line> {
  /** The target that reaches it. */
  readonly address: string;
  /** Waits for the next call, and answers it. */
  accept(context: LineContext, signal: AbortSignal): Promise<Connected>;
  close(): Promise<void>;
}
