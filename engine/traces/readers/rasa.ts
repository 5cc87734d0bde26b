// A Rasa tracker. Its stamps mark text, not sound, and the first thing that the bot says may not be its answer.
import { type Fields, fieldsOf, listOf, textOf } from '../../json-fields.ts';
import { measured, numberOf } from '../quantities.ts';
import { clocksOf, knownStages, type TraceReader, tidyMs } from '../reader.ts';
import type { Output, TraceTurn } from '../schema.ts';

const APOLOGIES: readonly unknown[] = [
  'utter_model_call_error',
  'utter_model_request_hook_error',
  'utter_tool_call_hook_error',
];

interface Exchange {
  readonly atMs: number;
  readonly outputs: Output[];
  firstTokenMs?: number;
  ownMs?: number;
  ended?: boolean;
}

function kindOf(metadata: Fields): Output['kind'] {
  if (APOLOGIES.includes(metadata.utter_action)) return 'apology';
  return metadata.mantle_response_source === 'filler' ? 'holding' : 'answer';
}

function exchangesIn(events: Fields[]): Exchange[] {
  const exchanges: Exchange[] = [];
  let open: Exchange | undefined;
  for (const { event, timestamp, text, metadata: given } of events) {
    const atMs = numberOf(timestamp, 1000);
    const metadata = fieldsOf(given);
    if (event === 'user') {
      const spoken = atMs !== undefined && !textOf(text)?.startsWith('/');
      // One spoken turn can arrive as several messages, and the caller waits from the last.
      if (spoken && open && open.outputs.length === 0 && !open.ended) exchanges.pop();
      open = spoken ? { atMs, outputs: [] } : undefined;
      if (open) exchanges.push(open);
    } else if (open && event === 'bot' && atMs !== undefined) {
      if (open.outputs.length === 0) open.firstTokenMs = measured(metadata.llm_time_to_first_token_ms);
      open.outputs.push({ kind: kindOf(metadata), after_ms: tidyMs(atMs - open.atMs) });
    } else if (open && event === 'bot_turn_ended') {
      open.ended = true;
      open.ownMs ??= measured(fieldsOf(metadata.latency_breakdown).user_perceived_latency_ms);
    }
  }
  return exchanges;
}

function turnOf({ atMs, outputs, firstTokenMs, ownMs }: Exchange, id: string): TraceTurn {
  const clocks = clocksOf(outputs);
  const timed = outputs.length > 0 && outputs[0].kind !== 'apology';
  return {
    id,
    at_ms: tidyMs(atMs),
    ...clocks,
    stages_ms: knownStages({ processing: clocks.first_output_ms ?? undefined }),
    inside_ms: knownStages({ llm_first_token: timed ? firstTokenMs : undefined }),
    own_figure_ms: timed && ownMs !== undefined ? tidyMs(ownMs) : undefined,
  };
}

export const rasaTracker: TraceReader = {
  source: 'rasa',
  title: 'Rasa tracker',
  start() {
    const turns: TraceTurn[] = [];
    return {
      add(record) {
        if (typeof record === 'string' || !('sender_id' in record) || !Array.isArray(record.events)) return false;
        exchangesIn(listOf(record.events)).forEach((exchange, index) => {
          turns.push(turnOf(exchange, `${textOf(record.sender_id) ?? ''}#${index + 1}`));
        });
        return true;
      },
      finish: () => ({
        turns,
        notes: [
          "The clocks run from the caller's message to the bot's, so speech recognition and synthesis are not in them. Its own figure is Rasa's user_perceived_latency_ms.",
        ],
      }),
    };
  },
};
