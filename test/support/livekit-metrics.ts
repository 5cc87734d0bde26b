// LiveKit metrics for tests and the benchmark, held to LiveKit's own types.
import type { metrics } from '@livekit/agents';

const START_MS = 1_800_000_000_000;

export function eouMetrics(
  speechId: string,
  atMs: number,
  endOfUtteranceDelayMs: number,
  transcriptionDelayMs = 200,
): metrics.EOUMetrics {
  return {
    type: 'eou_metrics',
    timestamp: START_MS + atMs + endOfUtteranceDelayMs,
    endOfUtteranceDelayMs,
    transcriptionDelayMs,
    onUserTurnCompletedDelayMs: 1,
    lastSpeakingTimeMs: START_MS + atMs,
    speechId,
  };
}

export function llmMetrics(speechId: string, atMs: number, ttftMs: number, cancelled = false): metrics.LLMMetrics {
  return {
    type: 'llm_metrics',
    label: 'openai.LLM',
    requestId: `llm-${atMs}`,
    timestamp: START_MS + atMs + 900,
    durationMs: 900,
    ttftMs,
    cancelled,
    completionTokens: 24,
    promptTokens: 410,
    promptCachedTokens: 0,
    totalTokens: 434,
    tokensPerSecond: 26.7,
    speechId,
  };
}

export function ttsMetrics(speechId: string, atMs: number, ttfbMs: number): metrics.TTSMetrics {
  return {
    type: 'tts_metrics',
    label: 'cartesia.TTS',
    requestId: `tts-${atMs}`,
    timestamp: START_MS + atMs + 700,
    ttfbMs,
    durationMs: 700,
    audioDurationMs: ttfbMs < 0 ? 0 : 3200,
    cancelled: ttfbMs < 0,
    charactersCount: 58,
    streamed: true,
    speechId,
  };
}
