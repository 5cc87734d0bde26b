import { InputError } from '../errors.ts';
import type { TraceOptions } from './options.ts';
import type { Collector, TraceReader, TraceRecord } from './reader.ts';
import { jsonLines } from './readers/jsonl.ts';
import { livekitChat } from './readers/livekit-chat.ts';
import { livekitLog } from './readers/livekit-log.ts';
import { livekitModel } from './readers/livekit-model.ts';
import { livekitRecords } from './readers/livekit-records.ts';
import { pipecatBreakdown } from './readers/pipecat-breakdown.ts';
import { pipecatLog } from './readers/pipecat-log.ts';
import { rasaTracker } from './readers/rasa.ts';
import { realtimeLog } from './readers/realtime.ts';
import { RecordSplitter } from './records.ts';
import { TRACE_SCHEMA, type Trace, type TraceTurn } from './schema.ts';
import type { TraceInput } from './sources.ts';
import { ledgerOf, summarise } from './summary.ts';

/** Each record goes to the first reader that knows it, so those that go by the loosest signs come last. */
const READERS: readonly TraceReader[] = [
  livekitRecords,
  jsonLines,
  rasaTracker,
  realtimeLog,
  livekitChat,
  livekitLog,
  livekitModel,
  pipecatBreakdown,
  pipecatLog,
];

export const MAX_RECORDS = 5_000_000;
const MODEL_STAGES = ['llm_first_token', 'tts_first_byte', 'first_audio'];

interface Form {
  readonly reader: TraceReader;
  readonly collector: Collector;
  readonly files: Set<string>;
}

export interface TraceReading {
  /** One for each form that was found. Forms measure different things, so they are never pooled. */
  readonly traces: Trace[];
  /** The inputs that held no trace, each with the words that say so. */
  readonly unknown: { readonly name: string; readonly why: string }[];
}

function markRetries(turns: TraceTurn[], timeoutMs: number): void {
  for (const turn of turns) turn.retried = MODEL_STAGES.some((stage) => turn.stages_ms[stage] > timeoutMs);
}

function traceOf({ reader, collector, files }: Form, damage: Map<string, string>, options: TraceOptions): Trace {
  const { turns, notes } = collector.finish();
  if (options.retryTimeoutMs !== undefined) markRetries(turns, options.retryTimeoutMs);
  return {
    schema: TRACE_SCHEMA,
    source: reader.source,
    title: reader.title,
    files: [...files],
    ledger: ledgerOf(turns),
    summary: summarise(turns),
    notes: [...notes, ...[...files].flatMap((file) => damage.get(file) ?? [])],
    turns,
  };
}

export async function readTraces(
  inputs: readonly TraceInput[],
  options: TraceOptions = {},
  signal?: AbortSignal,
): Promise<TraceReading> {
  const forms: Form[] = READERS.map((reader) => ({ reader, collector: reader.start(), files: new Set() }));
  const damage = new Map<string, string>();
  let records = 0;
  for (const { name, bytes } of inputs) {
    const splitter = new RecordSplitter(name, (record: TraceRecord) => {
      const form = forms.find(({ collector }) => collector.add(record, name));
      form?.files.add(name);
      if (form && ++records > MAX_RECORDS) {
        throw new InputError(`The traces hold over ${MAX_RECORDS / 1e6} million records. Analyze them in parts.`);
      }
    });
    for await (const chunk of bytes(signal)) splitter.write(chunk);
    splitter.end();
    const { length, 0: first } = splitter.damaged;
    const others = length > 1 ? `, and at ${length - 1} more,` : '';
    if (length > 0)
      damage.set(name, `${name}: the JSON at line ${first}${others} is broken or cut off, and was left out.`);
  }
  const unknown = inputs.filter(({ name }) => !forms.some(({ files }) => files.has(name)));
  return {
    traces: forms.filter(({ files }) => files.size > 0).map((form) => traceOf(form, damage, options)),
    unknown: unknown.map(({ name }) => ({
      name,
      why:
        damage.get(name) ??
        `${name} is no run, capture or recording, and holds no trace that Turnscope knows. Traces are UTF-8 text from LiveKit, Pipecat, Rasa or the Realtime API, or turn records (docs/traces.md).`,
    })),
  };
}
