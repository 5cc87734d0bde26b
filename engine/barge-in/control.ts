// Tells an answer that was stopped from one that was about to end anyway, by the answers that nobody cut into.

export const LEAST_CONTROLS = 2;
/** The same words can come out this much shorter. */
const SLACK_MS = 150;

/**
 * The fewer the answers that are under a length, the further under the controls that must lie. `spreads` is how far,
 * and `chance` how likely so many may be if cutting in does nothing. One answer alone must be under `ALONE_SPREADS`.
 */
const BARS = [
  { spreads: 0, chance: 0.005 },
  { spreads: 1, chance: 0.2 },
];
const ALONE_SPREADS = 3;

/** The shortest control, divided so many times by the ratio of the longest to it. */
export function underControlsMs(controlsMs: readonly number[], spreads: number): number | undefined {
  if (controlsMs.length < LEAST_CONTROLS) return undefined;
  const [shortestMs, longestMs] = [Math.min, Math.max].map((pick) => controlsMs.reduce((a, b) => pick(a, b)));
  return Math.max(0, shortestMs * (shortestMs / longestMs) ** spreads - SLACK_MS);
}

/** The chance that the `shorter` shortest of all the answers are all among the trials, if cutting in does nothing. */
function chanceOfRanks(shorter: number, trials: number, controls: number): number {
  let chance = 1;
  for (let rank = 0; rank < shorter; rank++) chance *= (trials - rank) / (trials + controls - rank);
  return chance;
}

/** The length under which an answer, of those that one kind of sound cut into, was cut short. */
export function cutShortUnderMs(lengthsMs: readonly number[], controlsMs: readonly number[]): number | undefined {
  const met = BARS.find(({ spreads, chance }) => {
    const underMs = underControlsMs(controlsMs, spreads) ?? 0;
    const shorter = lengthsMs.filter((ms) => ms < underMs).length;
    return chanceOfRanks(shorter, lengthsMs.length, controlsMs.length) < chance;
  });
  return underControlsMs(controlsMs, met?.spreads ?? ALONE_SPREADS);
}
