// The one model that every source becomes: a live call, an audio interface, a capture or a recording.
// It is plain data, so it crosses threads and reaches the window unchanged.

import type { Audio } from '../audio/audio.ts';
import type { Kind } from '../barge-in/schema.ts';
import type { Ns } from '../time.ts';

/**
 * The pieces in which a track's samples were sent or received (RTP packets, WebSocket messages, or a whole
 * recording), as columns of equal length. They are in the order of their samples and never overlap.
 */
export interface Frames {
  readonly firstSample: Int32Array;
  readonly sampleCount: Int32Array;
  /** When the frame left (the caller's track) or arrived (the agent's). Its samples follow at the sample rate. */
  readonly stampNs: Float64Array;
  /** The kernel's stamp of the same arrival, or NaN. */
  readonly kernelNs: Float64Array;
  /**
   * Anchor + media time: where the sender's clock puts the frame. On the caller's track this is the nominal grid.
   * On the agent's, the frame plays at the later of this plus the playout depth, and its arrival.
   */
  readonly dueNs: Float64Array;
  /** Packets missing just before this frame, by sequence number. A hole without any is the sender's own silence. */
  readonly lostBefore: Int32Array;
  /** Counts up wherever the sender's clock broke, and a new anchor was taken. */
  readonly segment: Int32Array;
}

/** One direction of a call, on its media timeline. Samples that no frame covers are zero. */
export interface Track extends Audio {
  readonly frames: Frames;
  /** The frames at which a new anchor was taken only because the sender had fallen behind its timestamps. */
  readonly slipped?: readonly number[];
}

/** A turn that Turnscope spoke itself, and so need not search for. Samples index the caller's track. */
export interface ScriptedTurn {
  readonly turn: number;
  readonly stimulusId: string;
  readonly startSample: number;
  /** Where the search for a response starts: after the wake word if there is one, else at the first speech. */
  readonly commandSample: number;
  /** The annotated last speech sample. It lies past the track's end if the call ended first. */
  readonly speechEndSample: number;
  /** When the caller stopped listening, or undefined if the call ended, or was stopped, before that. */
  readonly endNs: Ns | undefined;
}

/** A sound that the caller was to cut into a turn's answer with. */
export interface Interjection {
  readonly kind: Kind;
  readonly turn: number;
  readonly stimulusId: string;
  /** Its first speech sample on the caller's track, or undefined if it was never spoken. */
  readonly startSample: number | undefined;
}

/** What the caller of a live call set out to do, and did. */
export interface Script {
  readonly turns: readonly ScriptedTurn[];
  /** Turns that were planned but never spoken, because the call failed or ended. They count as `call_failed`. */
  readonly unspoken: readonly { readonly turn: number; readonly stimulusId: string }[];
  readonly interjections?: readonly Interjection[];
  /** The end of the greeting as the caller heard it, if there was one. */
  readonly greetingEndNs: Ns | undefined;
  /** The user or a crash ended the call, or it still goes on. A turn with no end then counts only if it has a figure. */
  readonly stopped?: boolean;
}

/** A signalling message or other event on the line, for lanes and ladders. */
export interface Signal {
  readonly atNs: Ns;
  readonly from: 'caller' | 'agent';
  /** Such as `INVITE` or `200 OK`. It is the far end's text, so it is never markup. */
  readonly label: string;
  readonly text: string;
}

/** A turn as the mock engine had it, behind the connector that was called. */
export interface EngineTurn {
  /** The arrival of the question's last speech sample. */
  readonly heardNs: Ns;
  /** When the reply's first audible sample left. */
  readonly sentNs: Ns;
  readonly question: Audio;
  readonly reply: Audio;
}

/** All that the analysis knows of one call. */
export interface CallTracks {
  /** From 1. */
  readonly call: number;
  readonly caller: Track;
  readonly agent: Track;
  /** Absent in someone else's capture or recording, whose turns are found from the caller's audio. */
  readonly script?: Script;
  /** Audio before this is early media. */
  readonly answeredNs?: Ns;
  /** The agent's audio has already been played out, so ingress and playout are one figure. */
  readonly playedOut: boolean;
  /** The agent's audio came in messages with no number or timestamp, so it can show no loss or jitter. */
  readonly untimed?: boolean;
  /** Such as `PCMU`, `opus` or `L16`. */
  readonly codec: string;
  readonly framePeriodMs: number;
  /** The codec's fixed delay, to take out of each figure. It is 0 where t0 comes from decoded audio too. */
  readonly codecDelayMs: number;
  /** Stretches in which an audio interface lost or inserted samples. A turn that touches one is `audio_glitch`. */
  readonly glitches?: readonly { readonly fromNs: Ns; readonly toNs: Ns }[];
  readonly signals: readonly Signal[];
  readonly engineTurns?: readonly EngineTurn[];
  /** Why the call failed or ended early, in words. */
  readonly failure?: string;
}
