// The words for traces and waterfalls, which the terminal, the window and the exports share.
import type { AudioChange } from './breakdown.ts';
import type { TraceOutcome } from './schema.ts';

export const OWN_VIEW = "The agent's own view. It leaves out the caller's path, so it is not MRL.";

export const OUTCOME_MEANINGS: Record<TraceOutcome, string> = {
  responded: 'the caller spoke, and the agent replied',
  'agent-initiated': 'the agent spoke unprompted, as in a greeting',
  speculative: 'a reply was begun, and thrown away unheard',
  silent: 'the caller spoke, and no reply came',
  error: 'the agent apologised, and did not answer',
  unclassified: 'the trace holds too little to tell',
};

const STAGE_LABELS = new Map([
  ['llm_first_token', 'LLM first token'],
  ['tts_first_byte', 'TTS first byte'],
  ['remainder', 'Not seen by the agent'],
]);

/** A name from a user's own trace is shown much as it was written. */
export function stageLabel(name: string): string {
  return STAGE_LABELS.get(name) ?? name.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase());
}

export function describeAudioChange({ direction, change, by_ms }: AudioChange): string {
  const whose = direction === 'uplink' ? "The caller's audio" : "The engine's audio";
  const what = change === 'cut-short' ? 'cut short' : change;
  return `${whose} was ${what}${by_ms === undefined ? '' : ` by ${Math.round(by_ms)} ms`}`;
}
