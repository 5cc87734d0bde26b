// LiveKit's ChatMessage.metrics, from a session report, a chat history or single messages. Both SDKs count seconds.
import { type Fields, fieldsOf, isFields, listOf, textOf } from '../../json-fields.ts';
import { measured } from '../quantities.ts';
import { knownStages, type TraceReader, tidyMs } from '../reader.ts';
import type { TraceTurn } from '../schema.ts';
import { insideUtterance, LIVEKIT_NOTE } from './livekit-speech.ts';

function messagesIn(record: Fields): Fields[] {
  const history = record.chat_history ?? record.chatHistory ?? record;
  const items = Array.isArray(history) ? history : (fieldsOf(history).items ?? [record.item ?? record]);
  return listOf(items).filter(({ role }) => role === 'user' || role === 'assistant');
}

function metricMs(message: Fields | undefined, name: string): number | undefined {
  const metrics = fieldsOf(message?.metrics);
  return measured(metrics[name] ?? metrics[name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase())], 1000);
}

interface Exchange {
  readonly origin: string;
  readonly user?: Fields;
  assistant?: Fields;
}

function turnOf({ user, assistant }: Exchange, index: number): TraceTurn {
  const stages = {
    end_of_utterance: metricMs(user, 'end_of_turn_delay'),
    llm_first_token: metricMs(assistant, 'llm_node_ttft'),
    tts_first_byte: metricMs(assistant, 'tts_node_ttfb'),
  };
  const known = Object.values(stages).filter((ms) => ms !== undefined);
  return {
    id: textOf((assistant ?? user)?.id) ?? String(index + 1),
    outcome: user ? (assistant ? 'responded' : 'silent') : 'agent-initiated',
    at_ms: tidyMs(user ? metricMs(user, 'stopped_speaking_at') : metricMs(assistant, 'started_speaking_at')),
    first_output_ms: known.length === 3 ? tidyMs(known[0] + known[1] + known[2]) : null,
    answer_ms: null,
    stages_ms: knownStages(stages),
    inside_ms: insideUtterance(stages.end_of_utterance, metricMs(user, 'transcription_delay')),
    own_figure_ms: tidyMs(metricMs(assistant, 'e2e_latency')) ?? undefined,
  };
}

export const livekitChat: TraceReader = {
  source: 'livekit',
  title: 'LiveKit chat history',
  start() {
    const exchanges: Exchange[] = [];
    return {
      add(record, origin) {
        const messages = typeof record === 'string' ? [] : messagesIn(record);
        if (!messages.some(({ metrics }) => isFields(metrics))) return false;
        for (const message of messages) {
          const open = exchanges.at(-1);
          if (message.role === 'user') exchanges.push({ origin, user: message });
          else if (open?.origin === origin && !open.assistant) open.assistant = message;
          else exchanges.push({ origin, assistant: message });
        }
        return true;
      },
      finish: () => ({
        turns: exchanges.map(turnOf),
        notes: [LIVEKIT_NOTE, "Its own figure is LiveKit's e2e_latency."],
      }),
    };
  },
};
