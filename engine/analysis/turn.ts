// What the analysis says of a call. It is plain data. Caller samples index the caller's track, and agent samples the
// agent's; timeline.ts turns either into instants.
import type { Ns } from '../time.ts';
import type { ByVariant } from './settings.ts';

export const DISCARD_REASONS = [
  'no_tx_speech_end',
  'no_rx_packets',
  'onset_not_found',
  'onset_in_first_frame',
  'tx_pacing_deviation',
  'audio_glitch',
  'call_failed',
] as const;
export type DiscardReason = (typeof DISCARD_REASONS)[number];

export const TURN_FLAGS = [
  'high_loss',
  'high_late_discard',
  'discontiguous_response',
  'onset_frame_lost',
  'echo',
  'dtx_gap',
  'background_audio',
  /** The onset's stamp trails the kernel's: this host was slow to read the packet. */
  'late_rx_stamp',
  /** The sender's clock broke during the turn, and playout took a new anchor. */
  'timeline_break',
  /** In someone else's capture, the caller's packets left unevenly. */
  'poor_tx_pacing',
  /** The caller started while the agent's earlier audio was still under way. */
  'barge_in',
  /** A short first stretch was taken for a holding line, so the answer is later than the onset. */
  'holding_line',
] as const;
export type TurnFlag = (typeof TURN_FLAGS)[number];

/** The caller's side of a turn, in caller samples. */
export interface Question {
  readonly startSample: number;
  readonly speechEndSample: number;
  readonly t0Ns: Ns;
  /** How far t0 moves between a looser and a stricter reading of the speech end. It is 0 for a scripted turn. */
  readonly t0UncertaintyMs: number;
}

/** Where and how the response was looked for, in agent samples. */
export interface Search {
  readonly startSample: number;
  /** One past the last sample searched: where the caller's next turn starts. */
  readonly endSample: number;
  /** The last sample of a greeting, or of the previous answer if the caller cut into it. */
  readonly unpromptedEndSample: number | undefined;
  readonly unpromptedEndNs: Ns | undefined;
  /** Undefined where no packet carried idle audio, so that the absolute levels applied. */
  readonly noiseFloorDbov: number | undefined;
  /** The levels really used, raised over background sound where there is any. */
  readonly thresholdsDbov: ByVariant<number>;
  /** The round trip and the level, against what was sent, of the echo that was set aside. */
  readonly echo: { readonly delayMs: number; readonly gainDb: number } | undefined;
}

interface TurnBase {
  readonly call: number;
  /** From 1. */
  readonly turn: number;
  /** Undefined for a turn that was found in someone else's audio. */
  readonly stimulusId: string | undefined;
  readonly flags: readonly TurnFlag[];
  /** How far the worst of the turn's own packets left off the nominal grid. */
  readonly pacingDeviationMs: number;
}

export interface ReportedTurn extends TurnBase {
  readonly status: 'reported';
  readonly question: Question;
  readonly search: Search;
  /** The arrival of the onset of the settings' headline variant. */
  readonly t1Ns: Ns;
  /** The figure is the member that `settings.headline_variant` names. Null where another variant found no onset. */
  readonly ingressMs: ByVariant<number | null>;
  readonly playoutMs: ByVariant<number | null>;
  /** The headline variant's two figures. */
  readonly figure: { readonly ingressMs: number; readonly playoutMs: number };
  /** The spread of ingress MRL over the variants. */
  readonly onsetUncertaintyMs: number;
  /** The longest gap that starts in the continuity window. */
  readonly continuityGapMs: number;
  readonly contiguousMs: number;
  readonly answerMs: number;
  /** The true figure may be lower whatever the calibration, because the onset was lost, stamped late or masked. */
  readonly upperBound: boolean;
  readonly onsetSample: ByVariant<number | null>;
  readonly contiguousSample: number;
  readonly answerSample: number;
  /** The reply's last sound before the caller's next turn. */
  readonly replyEndSample: number;
  /** Of the agent's packets during the turn, the shares that were lost, and that came too late to play. */
  readonly lossShare: number;
  readonly lateShare: number;
}

export interface DiscardedTurn extends TurnBase {
  readonly status: 'discarded';
  readonly reason: DiscardReason;
  /** As far as the turn got, for the inspector. */
  readonly question: Question | undefined;
  readonly search: Search | undefined;
}

export type TurnOutcome = ReportedTurn | DiscardedTurn;

export interface CallAnalysis {
  readonly call: number;
  readonly turns: readonly TurnOutcome[];
  /** How far the worst of all the caller's packets left off the nominal grid. */
  readonly worstPacingDeviationMs: number;
  /** Caller sounds that were no turn, such as "yeah" while the agent talked on, in caller samples. */
  readonly backchannels: readonly { readonly startSample: number; readonly endSample: number }[];
}
