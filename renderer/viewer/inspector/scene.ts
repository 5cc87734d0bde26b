// All that the inspector draws, as plain positions. Nothing here is measured: it comes from the report and the tracks.
import type { ByVariant } from '../../../engine/analysis/settings.ts';
import { framePlayoutNs } from '../../../engine/analysis/timeline.ts';
import type { CallTracks, Signal, Track } from '../../../engine/capture/track.ts';
import { NS_PER_MS, NS_PER_S } from '../../../engine/time.ts';
import type { Colour } from '../../components/palette.ts';
import { PlacedTrack } from '../waveform/placed-track.ts';
import { Pyramid } from '../waveform/pyramid.ts';
import { type Span, spanning } from '../waveform/span.ts';

export interface Marker {
  readonly atNs: number;
  readonly label: string;
  readonly colour: Colour;
  /** One end of a figure. */
  readonly major?: boolean;
  /** The sample that it stands for, which is ringed in a close view. */
  readonly sample?: { readonly caller?: number; readonly agent?: number };
}

export interface Bracket extends Span {
  readonly text: string;
  readonly colour: Colour;
}

/** One of a call's figures. Those that are not on show now can be opened. */
export interface Wait extends Span {
  readonly text?: string;
  readonly open?: () => void;
}

/** What is marked on a call: a turn, a barge-in or the evidence for a verdict. */
export interface Marks {
  /** What to show first. Without it, the whole call. */
  readonly focus?: Span;
  /** The most telling first, since labels that do not fit are dropped from the end. */
  readonly markers: readonly Marker[];
  readonly brackets: readonly Bracket[];
  readonly highlights?: readonly Span[];
  readonly levels?: { readonly floorDbov: number | undefined; readonly thresholdsDbov: ByVariant<number> };
}

export interface Packets {
  readonly placed: PlacedTrack;
  /** How far each frame is behind the sender's clock, in tenths of a millisecond. */
  readonly delays: Pyramid;
  readonly losses: Pyramid;
}

export const DELAY_STEPS_PER_MS = 10;
const MOST_STEPS = 32767;

export interface CallScene {
  readonly limits: Span;
  /** As sent and as arrived. */
  readonly caller: PlacedTrack;
  readonly agent: PlacedTrack;
  /** The agent as the caller hears it. */
  readonly played: PlacedTrack;
  readonly depthMs: number;
  /** A report can leave out every voice. */
  readonly hasAudio: boolean;
  readonly packets: { readonly caller: Packets; readonly agent: Packets } | undefined;
  readonly signals: readonly Signal[];
}

function packetsOf(placed: PlacedTrack, { frames: { stampNs, dueNs, lostBefore } }: Track): Packets {
  const [delays, losses] = [new Int16Array(stampNs.length), new Int16Array(stampNs.length)];
  for (let frame = 0; frame < stampNs.length; frame++) {
    const steps = Math.ceil(((stampNs[frame] - dueNs[frame]) / NS_PER_MS) * DELAY_STEPS_PER_MS);
    delays[frame] = Math.max(0, Math.min(MOST_STEPS, steps));
    losses[frame] = Math.min(MOST_STEPS, lostBefore[frame]);
  }
  return { placed, delays: new Pyramid(delays), losses: new Pyramid(losses) };
}

export function callScene(tracks: CallTracks, depthMs: number): CallScene {
  const [caller, agent] = [tracks.caller, tracks.agent].map(
    (track) => new PlacedTrack(track, track.frames, track.frames.stampNs),
  );
  const { frames } = tracks.agent;
  const playedNs = frames.stampNs.map((_, frame) => framePlayoutNs(frames, frame, depthMs));
  const played = tracks.playedOut ? agent : new PlacedTrack(tracks.agent, frames, playedNs);
  const signals = tracks.signals.toSorted((a, b) => a.atNs - b.atNs);
  const edgesNs = [caller, agent, played].flatMap((track) => track.edgesNs);
  if (signals.length > 0) edgesNs.push(signals[0].atNs, signals[signals.length - 1].atNs);
  edgesNs.push(...(edgesNs.length > 0 ? [Math.min(...edgesNs) + NS_PER_S] : [0, NS_PER_S]));
  const packets = tracks.playedOut
    ? undefined
    : { caller: packetsOf(caller, tracks.caller), agent: packetsOf(agent, tracks.agent) };
  const hasAudio = tracks.caller.samples.length + tracks.agent.samples.length > 0;
  return { limits: spanning(edgesNs, 0.015), caller, agent, played, depthMs, hasAudio, packets, signals };
}
