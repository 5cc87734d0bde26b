// What Pipecat's UserBotLatencyObserver hands to on_latency_breakdown, saved as JSON: one object a turn.
import { type Fields, fieldsOf, listOf, textOf } from '../../json-fields.ts';
import { instantOf, measured } from '../quantities.ts';
import { between, knownStages, type TraceReader, tidyMs } from '../reader.ts';
import type { TraceTurn } from '../schema.ts';
import { stageOfProcessor } from './pipecat-log.ts';

function turnOf(record: Fields, id: string): TraceTurn {
  const requests = (stage: string): Fields[] =>
    listOf(record.ttfb).filter(({ processor }) => stageOfProcessor(textOf(processor) ?? '') === stage);
  const firstMs = (stage: string): number | undefined => measured(requests(stage)[0]?.duration_secs, 1000);
  const toolsMs = listOf(record.function_calls).map((call) => measured(call.duration_secs, 1000) ?? 0);
  const atMs = instantOf(record.user_turn_start_time);
  const [ttsMs, ttsStartMs] = [firstMs('tts_first_byte'), instantOf(requests('tts_first_byte')[0]?.start_time)];
  const untilTtsMs = between(atMs, ttsStartMs);
  return {
    id,
    outcome: atMs === undefined && record.user_turn_secs == null ? 'agent-initiated' : 'responded',
    at_ms: tidyMs(atMs),
    first_output_ms: untilTtsMs === undefined || ttsMs === undefined ? null : tidyMs(untilTtsMs + ttsMs),
    answer_ms: null,
    stages_ms: knownStages({
      end_of_utterance: measured(record.user_turn_secs, 1000),
      llm_first_token: firstMs('llm_first_token'),
      function_calls: measured(toolsMs.reduce((longest, ms) => Math.max(longest, ms), 0)),
      text_aggregation: measured(fieldsOf(record.text_aggregation).duration_secs, 1000),
      tts_first_byte: ttsMs,
    }),
    inside_ms: knownStages({ transcription: firstMs('transcription') }),
    llm_calls: requests('llm_first_token').length,
  };
}

export const pipecatBreakdown: TraceReader = {
  source: 'pipecat',
  title: 'Pipecat latency breakdowns',
  start() {
    const turns: TraceTurn[] = [];
    return {
      add(record) {
        if (typeof record === 'string' || !Array.isArray(record.ttfb) || !('user_turn_secs' in record)) return false;
        turns.push(turnOf(record, String(turns.length + 1)));
        return true;
      },
      finish: () => ({
        turns,
        notes: [
          "First output runs from the end of the caller's speech to the first TTS byte. Of function calls, the longest is given.",
        ],
      }),
    };
  },
};
