import type { Audio } from '../../engine/audio/audio.ts';
import type { HostNs } from '../../native/clock.ts';

/** What really happened in one turn, at the responder's own socket or device. */
export interface Truth {
  readonly call: number;
  readonly turn: number;
  /** The port that the caller's media came from, which tells calls apart. */
  readonly caller_port: number | undefined;
  readonly programmed_ms: number;
  /** The arrival of the question's last speech sample. */
  readonly t0_host_ns: HostNs;
  /** From then until the reply's first sample left. */
  readonly sent_ms: number;
  /** The same by the responder's media clock, which is what a de-jitter buffer follows. */
  readonly due_ms: number;
  /** Where in its packet that sample lay. */
  readonly in_frame_offset_ms: number;
  readonly off_grid: boolean;
}

/** What really happened when the caller cut into an answer. */
export interface StopTruth extends Pick<Truth, 'call' | 'turn' | 'caller_port'> {
  readonly programmed_stop_ms: number;
  /** From the arrival of the interjection's first sample until the answer's last left. */
  readonly sent_ms: number;
  readonly due_ms: number;
}

export interface Answered {
  readonly truth: Truth;
  /** The sound of the turn at the mock engine, to compare with what the caller sent and got. */
  readonly exchanged?: { readonly question: Audio; readonly reply: Audio };
}
