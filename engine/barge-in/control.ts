// Tells an answer that was stopped from one that was about to end anyway, by the answers that nobody cut into.

export const LEAST_CONTROLS = 2;
/** The same words can come out this much shorter. */
const SLACK_MS = 150;
/** How seldom an agent that never stops may be taken for one that does, by rank alone. */
const FALSE_STOPS = 0.005;

/** The next answer may fall as far under the shortest, in proportion, as the longest is over it. */
export function shortestNaturalMs(controlsMs: readonly number[]): number | undefined {
  if (controlsMs.length < LEAST_CONTROLS) return undefined;
  const shortestMs = controlsMs.reduce((a, b) => Math.min(a, b));
  return Math.max(0, shortestMs ** 2 / controlsMs.reduce((a, b) => Math.max(a, b)) - SLACK_MS);
}

/** The chance that the `shorter` shortest of all the answers are all among the trials, if cutting in does nothing. */
function chanceOfRanks(shorter: number, trials: number, controls: number): number {
  let chance = 1;
  for (let rank = 0; rank < shorter; rank++) chance *= (trials - rank) / (trials + controls - rank);
  return chance;
}

/**
 * The length under which an answer, of those that one kind of sound cut into, was cut short. One long answer among the
 * controls would hide every stop, so it is also enough that more of them than chance allows are under all the controls.
 */
export function cutShortUnderMs(lengthsMs: readonly number[], controlsMs: readonly number[]): number | undefined {
  const naturalMs = shortestNaturalMs(controlsMs);
  if (naturalMs === undefined) return undefined;
  const underAllMs = controlsMs.reduce((a, b) => Math.min(a, b)) - SLACK_MS;
  const shorter = lengthsMs.filter((ms) => ms < underAllMs).length;
  return chanceOfRanks(shorter, lengthsMs.length, controlsMs.length) < FALSE_STOPS ? underAllMs : naturalMs;
}
