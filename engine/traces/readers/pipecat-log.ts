// Pipecat's debug log and its metrics objects. Nothing in them names a turn, so their order makes the turns.
import { fieldsOf, textOf } from '../../json-fields.ts';
import { instantOf, measured } from '../quantities.ts';
import { between, knownStages, type TraceReader, type TraceRecord, tidyMs } from '../reader.ts';
import type { TraceTurn } from '../schema.ts';

const PIPECAT_STAGES = [
  'transcription',
  'llm_first_token',
  'text_aggregation',
  'tts_first_byte',
  'leading_silence',
] as const;
type Stage = (typeof PIPECAT_STAGES)[number];

/** `values` holds milliseconds: stages, the framework's own figure, and the instants of its two markers. */
type Values = Partial<Record<Stage | 'latency' | 'stopped' | 'started', number>>;

const NUMBER = String.raw`(\d+(?:\.\d+)?(?:e-?\d+)?)(?![\d,]|\.\d)`;
const METRIC = new RegExp(
  String.raw`(?<!\S)(\S{1,200}) (TTFB|TTFA|text aggregation time): ${NUMBER}s?(?: \(${NUMBER}s? leading silence)?`,
);
const LATENCY = new RegExp(`LATENCY FROM USER STOPPED SPEAKING TO BOT STARTED SPEAKING: ${NUMBER}`);

export function stageOfProcessor(processor: string): Stage | undefined {
  if (/STT/.test(processor)) return 'transcription';
  if (/TTS/.test(processor)) return 'tts_first_byte';
  return /LLM|Realtime/.test(processor) ? 'llm_first_token' : undefined;
}

function firstByte(processor: string, seconds: unknown): Values | undefined {
  const stage = stageOfProcessor(processor);
  const ms = measured(seconds, 1000);
  return stage && ms !== undefined ? { [stage]: ms } : undefined;
}

function inText(text: string, atMs: () => number | undefined): Values | undefined {
  const [, processor, name, value, silence] = METRIC.exec(text) ?? [];
  if (name === 'TTFB') return firstByte(processor, Number(value));
  if (name === 'TTFA') return silence ? { leading_silence: Number(silence) * 1000 } : undefined;
  if (name) return { text_aggregation: measured(Number(value), 1000) };
  const latency = LATENCY.exec(text);
  if (latency) return { latency: measured(Number(latency[1]), 1000) };
  if (text.includes('User stopped speaking')) return { stopped: atMs() };
  return text.includes('Bot started speaking') ? { started: atMs() } : undefined;
}

function valuesIn(record: TraceRecord): Values | undefined {
  if (typeof record === 'string') return inText(record, () => instantOf(record));
  const processor = textOf(record.processor);
  if (processor === undefined) {
    // loguru's serialised form.
    const text = textOf(record.text ?? record.message);
    const time = fieldsOf(fieldsOf(record.record).time).timestamp ?? record.timestamp ?? text;
    return text === undefined ? undefined : inText(text, () => instantOf(time));
  }
  if ('ttfa' in record) {
    return { ...firstByte(processor, record.ttfb), leading_silence: measured(record.leading_silence, 1000) };
  }
  return /ttfb/i.test(textOf(record.type) ?? 'ttfb') ? firstByte(processor, record.value) : undefined;
}

function isFromCaller(values: Values): boolean {
  return 'stopped' in values || 'transcription' in values;
}

function hasSpoken(values: Values): boolean {
  return 'tts_first_byte' in values || 'started' in values || 'latency' in values;
}

interface Group {
  readonly origin: string;
  values: Values;
  llmCalls: number;
}

function turnOf({ values, llmCalls }: Group, index: number, callerIsLogged: boolean): TraceTurn {
  const prompted = isFromCaller(values) || 'latency' in values || !callerIsLogged;
  const unprompted = hasSpoken(values) ? 'agent-initiated' : 'unclassified';
  return {
    id: String(index + 1),
    outcome: prompted ? (hasSpoken(values) ? 'responded' : 'silent') : unprompted,
    at_ms: tidyMs(values.stopped ?? between(values.latency, values.started)),
    first_output_ms: tidyMs(values.latency ?? between(values.stopped, values.started)),
    answer_ms: null,
    stages_ms: knownStages(Object.fromEntries(PIPECAT_STAGES.map((stage) => [stage, values[stage]]))),
    llm_calls: llmCalls,
  };
}

export const pipecatLog: TraceReader = {
  source: 'pipecat',
  title: 'Pipecat log',
  start() {
    const groups: Group[] = [];
    return {
      add(record, origin) {
        const values = valuesIn(record);
        if (!values) return false;
        const asksLlm = 'llm_first_token' in values;
        let group = groups.at(-1);
        if (group?.origin !== origin || (hasSpoken(group.values) && (isFromCaller(values) || asksLlm))) {
          group = { origin, values: {}, llmCalls: 0 };
          groups.push(group);
        }
        // A caller who speaks again before any reply starts the wait anew; otherwise the first of each stage counts.
        if ('stopped' in values && 'stopped' in group.values) group.values = {};
        group.values = isFromCaller(values) ? { ...group.values, ...values } : { ...values, ...group.values };
        if (asksLlm) group.llmCalls++;
        return true;
      },
      finish() {
        const callerIsLogged = groups.some(({ values }) => isFromCaller(values) || 'latency' in values);
        return {
          turns: groups.map((group, index) => turnOf(group, index, callerIsLogged)),
          notes: [
            'Pipecat names no turn, so the order of its lines makes them. Keep one call to a log.',
            'First output is Pipecat\'s latency line, or else runs from "User stopped speaking" to "Bot started speaking", which leaves out the wait for silence. The stages do not sum to it.',
            ...(callerIsLogged ? [] : ['Nothing here marks the caller, so a greeting counts as a reply.']),
          ],
        };
      },
    };
  },
};
