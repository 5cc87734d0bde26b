// When a sample of the agent's arrived, as well as this host can tell.
import type { Track } from '../capture/track.ts';
import { afterMs, msBetween, type Ns } from '../time.ts';
import type { AnalysisSettings } from './settings.ts';
import { dueOf, frameAt, stampOf } from './timeline.ts';

/**
 * A stall any longer makes a packet miss the pacing gate. So a longer lag in a turn that passed the gate is a step of
 * the wall clock, on which the kernel stamps, and says nothing of when the packet came.
 */
const CREDIBLE_LAG_MS = 40;

export interface Arrival {
  readonly ingressNs: Ns;
  readonly playoutNs: Ns;
  /** Whether our own stamp trailed the kernel's by over the limit, and if so, whether the kernel's replaced it. */
  readonly stamp: 'prompt' | 'corrected' | 'late';
}

export function arrivalOf(track: Track, sample: number, playedOut: boolean, settings: AnalysisSettings): Arrival {
  const frame = frameAt(track.frames, sample);
  const lagMs = msBetween(track.frames.kernelNs[frame] as Ns, track.frames.stampNs[frame] as Ns);
  const lagging = lagMs > settings.kernel_lag_limit_ms;
  const stamp = !lagging ? 'prompt' : lagMs <= CREDIBLE_LAG_MS ? 'corrected' : 'late';
  const ingressNs = afterMs(stampOf(track, sample), stamp === 'corrected' ? -lagMs : 0);
  const releasedNs = afterMs(dueOf(track, sample), settings.playout_target_ms);
  return { ingressNs, playoutNs: playedOut ? ingressNs : (Math.max(ingressNs, releasedNs) as Ns), stamp };
}
