import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { eouMetrics, llmMetrics, ttsMetrics } from '../../test/support/livekit-metrics.ts';
import { readTraces } from './read-traces.ts';
import { traceSchema } from './schema.ts';

const lines = (records) => records.map((each) => (typeof each === 'string' ? each : JSON.stringify(each))).join('\n');

async function readAll(text, options = {}, chunk = 4096) {
  const data = Buffer.from(text);
  async function* bytes() {
    for (let at = 0; at < data.length; at += chunk) yield data.subarray(at, at + chunk);
  }
  return readTraces([{ name: 'log', bytes }], options);
}

async function read(records, options) {
  const { traces } = await readAll(lines(records), options);
  expect(traces).toHaveLength(1);
  return traceSchema.parse(traces[0]);
}

const figures = ({ turns }) => turns.map((turn) => [turn.outcome, turn.first_output_ms]);

describe('LiveKit records', () => {
  const records = [
    ttsMetrics('greeting', 0, 150),
    ...[eouMetrics('plain', 10_000, 500), llmMetrics('plain', 10_500, 400), ttsMetrics('plain', 11_000, 120)],
    llmMetrics('guess', 19_800, 300, true),
    ...[eouMetrics('tool', 20_000, 600), llmMetrics('tool', 20_600, 3500), llmMetrics('tool', 25_000, 200)],
    ...[ttsMetrics('tool', 25_300, 100), ttsMetrics('tool', 27_000, 90), llmMetrics('tool', 25_000, 200)],
    ...[eouMetrics('cut', 30_000, 500), llmMetrics('cut', 30_500, 400), ttsMetrics('cut', 31_000, -1)],
    ...[eouMetrics('gap', 40_000, 0, 0), llmMetrics('gap', 40_500, 400), ttsMetrics('gap', 41_000, 120)],
    ttsMetrics('stray', 50_000, -1),
    { ...llmMetrics('', 60_000, 100), speechId: undefined },
    { type: 'vad_metrics', timestamp: 1 },
  ];

  test('put every id in the ledger, and never take a missing value for zero', async () => {
    const trace = await read(records);
    expect(figures(trace)).toEqual([
      ['agent-initiated', null],
      ['responded', 1020],
      ['speculative', null],
      ['responded', 4200],
      ['silent', null],
      ['responded', null],
      ['unclassified', null],
    ]);
    expect(trace.turns[1].inside_ms).toEqual({ transcription: 200, endpointing: 300 });
    expect(trace.turns[5].stages_ms).toEqual({ llm_first_token: 400, tts_first_byte: 120 });
    expect(trace.summary).toMatchObject({ llm_calls_per_answered_turn: 2, n_retried: null, first_output: { n: 2 } });
    expect(trace.summary.stages.map((stage) => stage.share_at_median)).toEqual([500 / 1020, 400 / 1020, 120 / 1020]);
    expect(trace.notes.at(-1)).toMatch(/no speech id.*: 1/);
  });

  test.each(['\r', '\r\n'])('give the same trace with lines that end in %j, however they are cut', async (ending) => {
    const text = lines([...records, '{"cut": ']);
    const expected = await readAll(text);
    expect(expected.traces[0].notes.at(-1)).toContain(`line ${records.length + 1} `);
    for (const chunk of [1, 4096]) expect(await readAll(text.replaceAll('\n', ending), {}, chunk)).toEqual(expected);
  });

  test('give the same trace under 200 shuffles', async () => {
    const expected = await read(records);
    const shuffles = fc.shuffledSubarray(records, { minLength: records.length });
    const same = async (shuffled) => void expect(await read(shuffled)).toEqual(expected);
    await fc.assert(fc.property(shuffles, same), { numRuns: 200 });
  });

  test("mark a retry only past the user's timeout", async () => {
    const { turns } = await read(records, { retryTimeoutMs: 3000 });
    expect(turns.filter((turn) => turn.retried).map((turn) => turn.id)).toEqual(['tool']);
  });

  test('read alike as an array, indented, with quoted numbers, CRLF and a byte order mark, and in any chunks', async () => {
    const expected = await read(records);
    const forms = [
      JSON.stringify(records),
      JSON.stringify(records, null, 2),
      `[${records.map((record) => JSON.stringify(record)).join(',\n')}]`,
      records.map((record) => JSON.stringify(record, null, 2)).join('\n'),
      JSON.stringify(records, (_, value) => (typeof value === 'number' ? String(value) : value)),
      `\ufeff${lines(records).replaceAll('\n', '\r\n\r\n')}`,
    ];
    for (const text of forms) expect((await readAll(text, {}, 7)).traces).toEqual([expected]);
  });

  test("read alike behind a container's prefix, and among other lines of a log", async () => {
    const expected = await read(records);
    const noise = ['context: [', '  {', "    {'role': 'user'}", '  }', ']', '{', "  'a': 1", 'INFO next'];
    expect(await read(records.map((each) => `agent-1  | ${JSON.stringify(each)}`))).toEqual(expected);
    expect((await read([records[0], ...noise, ...records.slice(1)])).turns).toEqual(expected.turns);
  });

  test('name the line at which a file is torn', async () => {
    expect((await read([...records, '{"type": "llm_me'])).notes.at(-1)).toMatch(/log: the JSON at line 21 is broken/);
  });
});

test.each([
  [
    'Python records',
    [
      { type: 'tts_metrics', speech_id: 'a', ttfb: 0.12, timestamp: 1.8e9 + 2 },
      { type: 'metrics_collected', metrics: { type: 'llm_metrics', speech_id: 'a', ttft: 0.4, request_id: 'r' } },
      { type: 'eou_metrics', speech_id: 'a', end_of_utterance_delay: 0.5, transcription_delay: 0.2 },
    ],
  ],
  [
    'Python records with a NaN',
    [
      '{"type": "eou_metrics", "speech_id": "a", "end_of_utterance_delay": 0.5, "transcription_delay": NaN}',
      '{"type": "llm_metrics", "speech_id": "a", "ttft": 0.4, "tokens_per_second": Infinity}',
      '{"type": "tts_metrics", "speech_id": "a", "ttfb": 0.12}',
    ],
  ],
  [
    'Python records from before 1.0',
    [{ end_of_utterance_delay: 0.5 }, { ttft: 0.4 }, { ttfb: 0.12 }].map((each) => ({ ...each, sequence_id: 'a' })),
  ],
  [
    'early JavaScript records',
    [{ endOfUtteranceDelay: 500 }, { ttft: 400 }, { ttfb: 120 }].map((each) => ({ ...each, speechId: 'a' })),
  ],
  [
    'production log lines',
    [
      { message: 'EOU metrics', end_of_utterance_delay: 0.5, timestamp: '2027-01-04T10:00:00.5+00:00' },
      { message: 'STT metrics', audio_duration: 2 },
      { message: 'LLM metrics', ttft: 0.4 },
      { message: 'TTS metrics', ttfb: 0.12 },
    ],
  ],
  [
    'production log lines, from kubectl logs --timestamps',
    [
      '2027-01-04T10:00:00.5Z {"message": "EOU metrics", "end_of_utterance_delay": 0.5}',
      '2027-01-04T10:00:01.4Z {"message": "LLM metrics", "ttft": 0.4}',
      '2027-01-04T10:00:02.0Z {"message": "TTS metrics", "ttfb": 0.12}',
    ],
  ],
  [
    'development log lines',
    [
      '2027-01-04 10:00:00,500 - \x1b[32mINFO\x1b[0m livekit.agents - EOU metrics \x1b[90m{"end_of_utterance_delay": 0.5}\x1b[0m',
      '    10:00:01.400 INFO   livekit.agents   LLM metrics {"ttft": 0.4}',
      '2027-01-04 10:00:02,000 - INFO livekit.agents - TTS metrics {"ttfb": 0.12}',
    ],
  ],
  [
    'log lines from before 1.0, out of order',
    [
      'INFO Pipeline TTS metrics: sequence_id=7f3a, ttfb=0.12, audio_duration=2.10',
      'INFO Pipeline EOU metrics: sequence_id=7f3a, end_of_utterance_delay=0.50, transcription_delay=0.20',
      'INFO Pipeline LLM metrics: sequence_id=7f3a, ttft=0.40',
    ],
  ],
  [
    'log lines from before 1.0, whose id reads as a number',
    [
      'TTS metrics: sequence_id=12e4, ttfb=0.12',
      'EOU metrics: sequence_id=12e4, end_of_utterance_delay=0.5',
      'LLM metrics: sequence_id=12e4, ttft=0.4',
    ],
  ],
  [
    'pino',
    [
      { msg: 'EOU metrics', endOfUtteranceDelayMs: 500 },
      { msg: 'LLM metrics', ttftMs: 400 },
      { msg: 'TTS metrics', ttfbMs: 120 },
    ],
  ],
  [
    'pino-pretty',
    [
      '[10:00:00.500] INFO (7): EOU metrics\n    endOfUtteranceDelayMs: 500',
      '[10:00:01.400] INFO (7): LLM metrics\n    model: "a b"\n    ttftMs: 400',
      '[10:00:02.000] INFO (7): TTS metrics\n    ttfbMs: 120',
    ],
  ],
  [
    'a session report',
    [
      {
        chat_history: {
          items: [
            { role: 'user', metrics: { end_of_turn_delay: 0.5 } },
            { type: 'function_call' },
            { role: 'assistant', metrics: { llm_node_ttft: 0.4, tts_node_ttfb: 0.12, e2e_latency: 1.3 } },
          ],
        },
      },
    ],
  ],
  [
    'JavaScript chat messages, which count seconds',
    [
      { role: 'user', metrics: { endOfTurnDelay: 0.5 } },
      { role: 'assistant', metrics: { llmNodeTtft: 0.4, ttsNodeTtfb: 0.12 } },
    ],
  ],
])('LiveKit: %s', async (_name, records) => {
  expect(figures(await read(records))).toEqual([['responded', 1020]]);
});

test("a realtime model's metrics give no time to first output", async () => {
  const trace = await read([{ type: 'realtime_model_metrics', request_id: 'r', ttft: 0.31, timestamp: 1.8e9 }]);
  expect(trace.turns).toMatchObject([{ first_output_ms: null, stages_ms: { first_audio: 310 } }]);
});

test("Pipecat's log is cut into turns by its order", async () => {
  const said = (time, message) => `2027-01-04 10:00:${time} | DEBUG    | pipecat.x:y:1 - ${message}`;
  const trace = await read([
    said('01.000', 'CartesiaTTSService#0 TTFB: 0.150s'),
    said('05.000', 'DeepgramSTTService#0 TTFB: 0.210s'),
    said('05.100', 'User stopped speaking'),
    said('05.500', 'OpenAILLMService#0 TTFB: 0.4'),
    said('05.600', 'OpenAILLMService#0 processing time: 0.9s'),
    said('05.600', 'CartesiaTTSService#0 text aggregation time: 0.05'),
    said('05.700', 'CartesiaTTSService#0 TTFB: 0.123s'),
    said('05.700', 'CartesiaTTSService#0 TTFA: 0.300s (0.177s leading silence)'),
    said('05.800', 'LATENCY FROM USER STOPPED SPEAKING TO BOT STARTED SPEAKING: 1.234s'),
    said('06.000', 'CartesiaTTSService#0 TTFB: 0.9s'),
    said('11.000', 'User\u00a0stopped speaking'),
    said('11.100', 'OpenAILLMService#0 TTFB not reported: interrupted'),
    said('11.750', 'Bot started speaking'),
    said('20.000', 'LATENCY FROM USER STOPPED SPEAKING TO BOT STARTED SPEAKING - Avg: 1.2s, Min: 1.2s, Max: 1.2s'),
  ]);
  expect(figures(trace)).toEqual([
    ['agent-initiated', null],
    ['responded', 1234],
    ['responded', 750],
  ]);
  expect(Object.values(trace.turns[1].stages_ms)).toEqual([210, 400, 50, 123, 177]);
});

test("Pipecat's breakdown", async () => {
  const ttfb = [
    { processor: 'OpenAILLMService#0', start_time: 100.6, duration_secs: 0.4 },
    { processor: 'CartesiaTTSService#0', start_time: 101.1, duration_secs: 0.1 },
  ];
  expect(figures(await read([{ user_turn_start_time: 100, user_turn_secs: 0.6, ttfb }]))).toEqual([
    ['responded', 1200],
  ]);
});

test.each(['response.output_audio.delta', 'response.audio.delta'])('a Realtime log with %s', async (delta) => {
  const at = (t, type, event = {}) => ({ t, type, event });
  const trace = await read([
    at(0, '_capture.meta', { speech_ended_t: 4 }),
    at(0.01, 'session.created'),
    ...[at(0.5, 'input_audio_buffer.speech_started'), at(1.5, 'input_audio_buffer.speech_stopped')],
    at(1.6, 'response.created', { response: { id: 'early' } }),
    ...[at(2, 'input_audio_buffer.speech_started'), at(4.5, 'input_audio_buffer.speech_stopped')],
    at(4.5, 'input_audio_buffer.committed'),
    at(4.7, 'response.created', { response: { id: 'real' } }),
    ...[at(5, delta, { response_id: 'real' }), at(5.1, delta, { response_id: 'real' })],
  ]);
  expect(figures(trace)).toEqual([
    ['speculative', null],
    ['responded', 1000],
  ]);
  expect(trace.turns[1]).toMatchObject({
    stages_ms: { endpointing: 500, response_start: 200, first_audio: 300 },
    endpointer: { fired: 1 },
  });
});

test('Rasa: holding lines, apologies, commands and split turns', async () => {
  const user = (timestamp, text = 'Hello') => ({ event: 'user', timestamp, text });
  const bot = (timestamp, metadata = {}) => ({ event: 'bot', timestamp, text: 'Hm', metadata });
  const ended = (ms) => ({
    event: 'bot_turn_ended',
    metadata: { latency_breakdown: { user_perceived_latency_ms: ms } },
  });
  const events = [
    ...[user(0, '/session_start'), bot(0.1)],
    ...[user(9), user(10), bot(11.5, { mantle_response_source: 'filler' }), bot(19), ended(1650)],
    ...[user(30), bot(30.2, { utter_action: 'utter_model_call_error' }), ended(300)],
    ...[user(40), ended()],
    ...[user(50), bot(52)],
  ];
  const trace = await read([{ sender_id: 'a', events }]);
  expect(trace.turns.map((turn) => [turn.outcome, turn.first_output_ms, turn.own_figure_ms, turn.answer_ms])).toEqual([
    ['responded', 1500, 1650, 9000],
    ['error', null, undefined, null],
    ['silent', null, undefined, null],
    ['responded', 2000, undefined, 2000],
  ]);
  expect(trace.summary.n_apologies).toBe(1);
});

test('turn records, and the words for a wrong one', async () => {
  const format = 'turnscope-turn/1';
  const outputs = [
    { kind: 'answer', after_ms: 4000 },
    { kind: 'holding', after_ms: 900 },
  ];
  const trace = await read([
    { format, stages_ms: { a: 1, b: 2 } },
    { format, stages_ms: { a: 1, b: null } },
    { format, outputs },
  ]);
  expect(trace.turns.map((turn) => [turn.first_output_ms, turn.answer_ms])).toEqual([
    [3, null],
    [null, null],
    [900, 4000],
  ]);
  const wrong = { format, stages_ms: { a: '1' } };
  expect((await readAll(lines([wrong]))).unread[0].why).toMatch(/log, turn 1: stages_ms.a/);
  await expect(read([{ format }, wrong])).rejects.toThrow(/log, turn 2: stages_ms.a/);
});

test('any mix of known members and wild values gives a valid trace or a plain error', async () => {
  const names = `type speech_id speechId ttft ttfb ttftMs timestamp end_of_utterance_delay metrics message role items events
    sender_id event t processor value user_turn_secs format stages_ms outputs response response_id metadata __proto__`;
  const words = `eou_metrics llm_metrics tts_metrics realtime_model_metrics user bot assistant response.created _capture.meta
    response.audio.delta input_audio_buffer.speech_stopped turnscope-turn/1 ALLMService`;
  const leaf = fc.oneof(
    fc.constantFrom(...words.split(/\s+/), 'EOU metrics {', 'X TTFB: 1e999'),
    fc.double(),
    fc.jsonValue({ maxDepth: 1 }),
  );
  const object = (value) => fc.dictionary(fc.constantFrom(...names.split(/\s+/)), value, { minKeys: 3, maxKeys: 12 });
  const record = object(fc.oneof(leaf, leaf, object(leaf), fc.array(object(leaf), { maxLength: 3 })));
  const survives = async (records) => {
    const { traces } = await readAll(lines(records)).catch((error) => {
      expect(error.name).toBe('InputError');
      return { traces: [] };
    });
    for (const trace of traces) traceSchema.parse(trace);
  };
  await fc.assert(fc.property(fc.array(fc.oneof(record, fc.string())), survives), { numRuns: 100 });
});
