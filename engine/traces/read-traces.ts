import { basename } from 'node:path';
import { isUrl } from '../capture/inputs.ts';
import { explain, InputError, validated } from '../errors.ts';
import { textOf } from '../json-fields.ts';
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
import { TRACE_SCHEMA, type Trace, traceSchema } from './schema.ts';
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

const MAX_RECORDS = 5_000_000;
const MODEL_STAGES = ['llm_first_token', 'tts_first_byte', 'first_audio'];

interface Form {
  readonly reader: TraceReader;
  readonly collector: Collector;
  readonly files: Set<string>;
}

type Found = Omit<Trace, 'summary' | 'ledger'>;

export interface Unread {
  readonly name: string;
  readonly why: string;
  /** It is a trace, or may be one, and not just a file of another kind. */
  readonly damaged: boolean;
}

export interface TraceReading {
  /** One for each form that was found. Forms measure different things, so they are never pooled. */
  readonly traces: Trace[];
  readonly unread: Unread[];
}

const NOT_A_TRACE =
  'is not a run folder, a capture (pcap, pcapng), a recording (WAV, FLAC, MP3, Ogg Opus) or a trace (UTF-8 text from LiveKit, Pipecat, Rasa or the Realtime API, or turn records).';

function withOptions(trace: Found, options: TraceOptions): Trace {
  const { retryTimeoutMs, clockOffsetMs = trace.given_clock_offset_ms } = options;
  const { turns, ...about } = trace;
  if (retryTimeoutMs !== undefined)
    for (const turn of turns) turn.retried = MODEL_STAGES.some((stage) => turn.stages_ms[stage] > retryTimeoutMs);
  return { ...about, given_clock_offset_ms: clockOffsetMs, ledger: ledgerOf(turns), summary: summarise(turns), turns };
}

/** A trace is handed on in reports, which should not show the folders of this machine. */
function shortName(name: string): string {
  return isUrl(name) ? name : basename(name);
}

function describeDamage(name: string, [first, ...others]: readonly number[]): string {
  const more = others.length > 0 ? `, and at ${others.length} more,` : '';
  return `${shortName(name)}: the JSON at line ${first}${more} is broken or cut off, and was left out.`;
}

class Gathering {
  readonly #forms: Form[] = READERS.map((reader) => ({ reader, collector: reader.start(), files: new Set() }));
  /** Traces that Turnscope itself wrote. */
  readonly #saved: Trace[] = [];
  readonly #damage = new Map<string, string>();
  readonly #unread: Unread[] = [];
  #records = 0;

  async read({ name, bytes }: TraceInput, signal?: AbortSignal): Promise<void> {
    const before = this.#records;
    const splitter = new RecordSplitter(name, (record) => this.#add(record, name));
    try {
      for await (const chunk of bytes(signal)) if (!splitter.write(chunk)) break;
      splitter.end();
    } catch (error) {
      // Once some of a file's records are in, a summary without the rest would pass for the whole.
      const why = this.#records === before ? explain(error) : undefined;
      if (why === undefined) throw error;
      this.#unread.push({ name, why, damaged: true });
      return;
    }
    if (splitter.damaged.length > 0) this.#damage.set(name, describeDamage(name, splitter.damaged));
    if (this.#records > before) return;
    this.#unread.push({
      name,
      why: this.#damage.get(name) ?? `${name} ${NOT_A_TRACE}`,
      damaged: this.#damage.has(name),
    });
  }

  finish(options: TraceOptions): TraceReading {
    const found = this.#forms
      .filter(({ files }) => files.size > 0)
      .map(({ reader: { source, title }, collector, files }): Found => {
        const { turns, notes } = collector.finish();
        const damage = [...files].flatMap((file) => this.#damage.get(file) ?? []);
        return {
          schema: TRACE_SCHEMA,
          source,
          title,
          files: [...files].map(shortName),
          notes: [...notes, ...damage],
          turns,
        };
      });
    return { traces: [...this.#saved, ...found].map((trace) => withOptions(trace, options)), unread: this.#unread };
  }

  #add(record: TraceRecord, name: string): void {
    if (typeof record !== 'string' && textOf(record.schema)?.startsWith('turnscope-trace/')) {
      this.#saved.push(validated(traceSchema, record, name));
    } else {
      const form = this.#forms.find(({ collector }) => collector.add(record, name));
      if (!form) return;
      form.files.add(name);
    }
    if (++this.#records > MAX_RECORDS)
      throw new InputError(`The traces hold over ${MAX_RECORDS / 1e6} million records. Analyze them in parts.`);
  }
}

export async function readTraces(
  inputs: readonly TraceInput[],
  options: TraceOptions = {},
  signal?: AbortSignal,
): Promise<TraceReading> {
  const gathering = new Gathering();
  for (const input of inputs) await gathering.read(input, signal);
  return gathering.finish(options);
}
