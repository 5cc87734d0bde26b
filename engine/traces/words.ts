// The words for traces and waterfalls, which the terminal, the window and the exports share.
import { capitalised, counted } from '../report/words.ts';
import type { AudioChange } from './breakdown.ts';
import type { Output, Spread, Trace, TraceOutcome, TraceTurn } from './schema.ts';

export const OWN_VIEW = "The agent's own view. It leaves out the caller's path, so it is not MRL.";

export const OUTCOME_MEANINGS: Record<TraceOutcome, string> = {
  responded: 'the caller spoke, and the agent replied',
  'agent-initiated': 'the agent spoke unprompted, as in a greeting',
  speculative: 'a reply was begun, and thrown away unheard',
  silent: 'the caller spoke, and no reply came',
  error: 'the agent apologised, and did not answer',
  unclassified: 'the trace holds too little to tell',
};

const STAGE_LABELS = new Map([['remainder', 'Not seen by the agent']]);
const INITIALS = /\b(?:asr|stt|llm|tts|vad)\b/g;

/** A name from a user's own trace is shown much as it was written. */
export function stageLabel(name: string): string {
  return (
    STAGE_LABELS.get(name) ?? capitalised(name.replaceAll('_', ' ').replace(INITIALS, (word) => word.toUpperCase()))
  );
}

export function describeAudioChange({ direction, change, by_ms }: AudioChange): string {
  const whose = direction === 'uplink' ? "The caller's audio" : "The engine's audio";
  const what = change === 'cut-short' ? 'cut short' : change;
  return `${whose} was ${what}${by_ms === undefined ? '' : ` by ${Math.round(by_ms)} ms`}.`;
}

export function describeEndpointer(turns: readonly Pick<TraceTurn, 'endpointer'>[]): string | undefined {
  const total = (name: 'fired' | 'held'): number =>
    turns.reduce((sum, turn) => sum + (turn.endpointer?.[name] ?? 0), 0);
  const [fired, held] = [total('fired'), total('held')];
  if (fired + held === 0) return undefined;
  const sawPauses = turns.some(({ endpointer }) => endpointer?.held !== undefined);
  return `While the caller was still asking, the endpointer fired ${counted(fired, 'time')}${sawPauses ? `, and held through ${counted(held, 'pause')}` : ''}.`;
}

export function outcomeLabel({ outcome, retried }: TraceTurn): string {
  return retried ? `${outcome}, retried` : outcome;
}

export function outputLabel({ kind }: Output): string {
  return kind === 'holding' ? 'Holding line' : capitalised(kind);
}

export interface TraceClock {
  readonly label: string;
  readonly member: 'first_output_ms' | 'own_figure_ms' | 'answer_ms';
  readonly spread: Spread;
}

/** The clocks that a trace has figures for. */
export function traceClocks({ summary }: Trace): TraceClock[] {
  const clocks = [
    ['First output', 'first_output_ms', summary.first_output],
    ['Its own figure', 'own_figure_ms', summary.own_figure],
    ['Answer', 'answer_ms', summary.answer],
  ] as const;
  return clocks.flatMap(([label, member, spread]) => (spread ? [{ label, member, spread }] : []));
}
