// Which of the agent's sounds belong to a greeting or to the previous answer, and so are no response.
import type { Span } from './spans.ts';

/** Sounds closer than this are one stretch of talk. */
export const WORD_PAUSE_MS = 300;

/** A question, and the pauses that matter around it, all in the unit of the agent's sounds. */
export interface Prompt extends Span {
  readonly wordPause: number;
  readonly resumePause: number;
}

function carriesOn(sound: Span, earlierEnd: number, prompt: Prompt): boolean {
  const pause = sound.from - earlierEnd;
  if (sound.from < prompt.to) return pause < prompt.resumePause;
  if (earlierEnd <= prompt.from) return false;
  // An agent that did not stop for the caller is still giving its earlier answer after the question, pauses and all.
  const talkedOn = earlierEnd > Math.min(prompt.from + prompt.resumePause, prompt.to + prompt.wordPause);
  return pause < (talkedOn ? prompt.resumePause : prompt.wordPause);
}

/** The index of the first sound that can be a response, looking from `first`; their count if there is none. */
export function firstPromptedSound(sounds: readonly Span[], prompt: Prompt, first = 0): number {
  let index = first;
  while (
    index < sounds.length &&
    (sounds[index].from <= prompt.from || (index > 0 && carriesOn(sounds[index], sounds[index - 1].to, prompt)))
  ) {
    index++;
  }
  return index;
}
