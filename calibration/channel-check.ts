// Holds a sweep under a network profile to the offset that the profile predicts.
import { mean } from 'simple-statistics';
import { STANDARD_SETTINGS } from '../engine/analysis/settings.ts';
import { meanDelayMs, type Profile } from '../engine/network/profiles.ts';
import { tidy } from '../engine/statistics.ts';
import type { ChannelCheck, Point } from './record.ts';

/** By chance, a mean strays this many standard errors once in 150,000 sweeps. */
const STANDARD_ERRORS = 4.5;
/** A profile with no jitter leaves only the instrument's own bias. */
const LEAST_ALLOWANCE_MS = 2;

export function checkChannel(profile: Profile, points: readonly Point[]): ChannelCheck {
  const predictedMs = 2 * meanDelayMs(profile);
  const excessMs = mean(points.map(({ path_ms = 0, residual_ms }) => path_ms + residual_ms - predictedMs));
  const standardErrorMs = profile.jitterMs * Math.sqrt(2 / points.length);
  return {
    predicted_ingress_ms: tidy(predictedMs),
    // The buffer is anchored on the quickest packet, so the way back adds only its floor.
    predicted_playout_ms: tidy(meanDelayMs(profile) + profile.delayMs + STANDARD_SETTINGS.playout_target_ms),
    bias_ms: tidy(excessMs),
    allowed_bias_ms: tidy(LEAST_ALLOWANCE_MS + STANDARD_ERRORS * standardErrorMs),
  };
}

export function channelFault(check: ChannelCheck | undefined): string | undefined {
  if (!check || Math.abs(check.bias_ms) <= check.allowed_bias_ms) return undefined;
  return `The network added ${check.bias_ms.toFixed(1)} ms more than its profile predicts, which is beyond chance. Do not trust this build.`;
}

export function channelWords({
  predicted_ingress_ms,
  predicted_playout_ms,
  bias_ms,
  allowed_bias_ms,
}: ChannelCheck): string {
  const [ingress, playout, seen, allowed] = [
    predicted_ingress_ms,
    predicted_playout_ms,
    predicted_ingress_ms + bias_ms,
    allowed_bias_ms,
  ].map((ms) => `${ms.toFixed(1)} ms`);
  return [
    `The profile predicts an offset of ${ingress} at ingress, and ${playout} at playout.`,
    `At ingress the mean was ${seen}, where chance allows ± ${allowed}.`,
    "The errors are what is left once the delays of each turn's own packets are taken out.",
  ].join('\n');
}
