// Tells an answer that was stopped from one that was about to end anyway, by the answers that nobody cut into.

export const LEAST_CONTROLS = 2;
/** The same words can come out this much shorter. */
const SLACK_MS = 150;
/** How seldom chance may give as many short answers, for them to need only be under the controls, or well under. */
const CHANCE = { under: 0.005, wellUnder: 0.2 };
/** So many of the controls may be short themselves, as when the agent once mishears. */
const ODD_SHARE = 0.1;
const SPREADS = { wellUnder: 1, alone: 3 };

/** The shortest control, divided so many times by the ratio of the longest to it. */
export function underControlsMs(controlsMs: readonly number[], spreads: number): number | undefined {
  if (controlsMs.length < LEAST_CONTROLS) return undefined;
  const [shortestMs, longestMs] = [Math.min, Math.max].map((pick) => controlsMs.reduce((a, b) => pick(a, b)));
  return Math.max(0, shortestMs * (shortestMs / longestMs) ** spreads - SLACK_MS);
}

function logChoose(of: number, chosen: number): number {
  let sum = chosen > of ? Number.NEGATIVE_INFINITY : 0;
  for (let at = 0; at < Math.min(chosen, of); at++) sum += Math.log((of - at) / (at + 1));
  return sum;
}

/** Fisher's exact test: the chance that so few of the answers under a length are controls, if cutting in does nothing. */
function chanceOf(underMs: number, lengthsMs: readonly number[], controlsMs: readonly number[]): number {
  const [cut, heardOut] = [lengthsMs, controlsMs].map((all) => all.filter((ms) => ms < underMs).length);
  const ways = logChoose(lengthsMs.length + controlsMs.length, cut + heardOut);
  let chance = 0;
  for (let few = 0; few <= heardOut; few++)
    chance += Math.exp(logChoose(controlsMs.length, few) + logChoose(lengthsMs.length, cut + heardOut - few) - ways);
  return chance;
}

/**
 * The length under which an answer, of those that one kind of sound cut into, was cut short. The fewer the short
 * answers, the further under the controls they must be.
 */
export function cutShortUnderMs(lengthsMs: readonly number[], controlsMs: readonly number[]): number | undefined {
  const wellUnderMs = underControlsMs(controlsMs, SPREADS.wellUnder);
  if (wellUnderMs === undefined) return undefined;
  const sorted = controlsMs.toSorted((a, b) => a - b);
  const [best] = [0, Math.floor(ODD_SHARE * sorted.length)]
    .map((odd) => sorted[odd] - SLACK_MS)
    .map((underMs) => ({ underMs, chance: chanceOf(underMs, lengthsMs, controlsMs) }))
    .sort((a, b) => a.chance - b.chance);
  if (best.chance < CHANCE.under) return best.underMs;
  return chanceOf(wellUnderMs, lengthsMs, controlsMs) < CHANCE.wellUnder
    ? wellUnderMs
    : underControlsMs(controlsMs, SPREADS.alone);
}
