// One LiveKit speech: its end-of-utterance, LLM and TTS metrics, whether they come as records or as log lines.
import { type Fields, textOf } from '../../json-fields.ts';
import { instantOf, measured, numberOf } from '../quantities.ts';
import { between, knownStages, tidyMs } from '../reader.ts';
import type { TraceOutcome, TraceTurn } from '../schema.ts';

export type MetricKind = 'eou' | 'llm' | 'tts';

/** One request to a model, or the end of one utterance. */
interface Step {
  readonly ms: number | undefined;
  readonly startMs: number | undefined;
  readonly cancelled: boolean;
  readonly transcriptionMs?: number;
}

/** Which of two steps the caller waited for. It is a total order, so the order of the records cannot matter. */
function awaited(one: Step | undefined, other: Step): Step {
  if (!one) return other;
  const order =
    Number(one.ms === undefined) - Number(other.ms === undefined) ||
    Number(one.cancelled) - Number(other.cancelled) ||
    (one.startMs ?? Number.MAX_VALUE) - (other.startMs ?? Number.MAX_VALUE) ||
    (one.ms ?? 0) - (other.ms ?? 0) ||
    (one.transcriptionMs ?? 0) - (other.transcriptionMs ?? 0);
  return order <= 0 ? one : other;
}

/** Python counts seconds. JavaScript counts milliseconds, and its early releases did not say so in their names. */
export function msPerUnit(metric: Fields): number {
  return 'speechId' in metric || 'sequenceId' in metric || 'requestId' in metric ? 1 : 1000;
}

function endOfUtterance(metric: Fields): Step {
  const ms =
    measured(metric.end_of_utterance_delay, 1000) ??
    measured(metric.endOfUtteranceDelayMs ?? metric.endOfUtteranceDelay);
  const callbackMs =
    numberOf(metric.on_user_turn_completed_delay, 1000) ?? numberOf(metric.onUserTurnCompletedDelayMs) ?? 0;
  return {
    ms,
    startMs: measured(metric.lastSpeakingTimeMs) ?? between((ms ?? 0) + callbackMs, writtenMs(metric)),
    cancelled: false,
    transcriptionMs:
      measured(metric.transcription_delay, 1000) ?? measured(metric.transcriptionDelayMs ?? metric.transcriptionDelay),
  };
}

function writtenMs(metric: Fields): number | undefined {
  return instantOf(metric.timestamp ?? metric.time);
}

function request(metric: Fields, inMs: unknown, inUnits: unknown): Step {
  const scale = msPerUnit(metric);
  const durationMs = numberOf(metric.durationMs) ?? numberOf(metric.duration, scale) ?? 0;
  return {
    ms: measured(inMs) ?? measured(inUnits, scale),
    // A record is written when its request ends.
    startMs: between(durationMs, writtenMs(metric)),
    cancelled: metric.cancelled === true,
  };
}

export class Speech {
  #eou: Step | undefined;
  #llm: Step | undefined;
  #tts: Step | undefined;
  #sounded = false;
  #llmCalls = 0;
  /** Tells a second call from a record that was saved twice. */
  #requests: string | Set<string> | undefined;

  add(kind: MetricKind, metric: Fields): void {
    if (kind === 'eou') {
      this.#eou = awaited(this.#eou, endOfUtterance(metric));
    } else if (kind === 'llm') {
      this.#llm = awaited(this.#llm, request(metric, metric.ttftMs, metric.ttft));
      if (this.#isNew(textOf(metric.request_id ?? metric.requestId))) this.#llmCalls++;
    } else {
      this.#tts = awaited(this.#tts, request(metric, metric.ttfbMs, metric.ttfb));
      this.#sounded ||= (this.#tts.ms ?? measured(metric.audio_duration ?? metric.audioDurationMs)) !== undefined;
    }
  }

  turn(id: string): TraceTurn {
    const [eouMs, llmMs, ttsMs] = [this.#eou?.ms, this.#llm?.ms, this.#tts?.ms];
    const complete = eouMs !== undefined && llmMs !== undefined && ttsMs !== undefined;
    return {
      id,
      outcome: this.#outcome(),
      at_ms: tidyMs((this.#eou ?? this.#llm ?? this.#tts)?.startMs),
      first_output_ms: complete ? tidyMs(eouMs + llmMs + ttsMs) : null,
      answer_ms: null,
      stages_ms: knownStages({ end_of_utterance: eouMs, llm_first_token: llmMs, tts_first_byte: ttsMs }),
      inside_ms: insideUtterance(eouMs, this.#eou?.transcriptionMs),
      llm_calls: this.#llmCalls,
    };
  }

  #outcome(): TraceOutcome {
    if (this.#eou) return this.#sounded ? 'responded' : 'silent';
    if (this.#sounded) return 'agent-initiated';
    return this.#llm ? 'speculative' : 'unclassified';
  }

  #isNew(id: string | undefined): boolean {
    if (id === undefined) return true;
    // Most speeches make one call, and a set for each of those would double the memory.
    if (this.#requests === undefined) {
      this.#requests = id;
      return true;
    }
    if (typeof this.#requests === 'string') this.#requests = new Set([this.#requests]);
    return this.#requests.size < this.#requests.add(id).size;
  }
}

/** Both delays start at the end of speech, so endpointing is what the turn detector added to the transcript's wait. */
export function insideUtterance(eouMs?: number, transcriptionMs?: number): TraceTurn['inside_ms'] {
  if (transcriptionMs === undefined) return undefined;
  const endpointing = eouMs !== undefined && eouMs >= transcriptionMs ? eouMs - transcriptionMs : undefined;
  return knownStages({ transcription: transcriptionMs, endpointing });
}

export const LIVEKIT_NOTE =
  'First output is end of utterance + LLM first token + TTS first byte. The wait for a first sentence, tool calls and callbacks are not in it.';
