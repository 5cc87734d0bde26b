// What LiveKit's log_metrics and logMetrics write. Since 1.0 the lines have no speech id: only order ties them.
import { type Fields, fieldsOf, parsed, textOf } from '../../json-fields.ts';
import type { TraceReader, TraceRecord } from '../reader.ts';
import { LIVEKIT_NOTE, type MetricKind, Speech } from './livekit-speech.ts';

const MESSAGE = /\b(EOU|LLM|TTS|RealtimeModel) metrics\b/;
const PAIR = /\b(\w{1,40})=([\w.-]+)/g;
/** pino-pretty puts each key on a line of its own. */
const CONTINUED = /^\s+(\w+): (.*)/;

function loggedValue(text: string): unknown {
  return parsed(text) ?? text;
}

export function loggedMetric(record: TraceRecord): { name: string; metric: Record<string, unknown> } | undefined {
  const text = typeof record === 'string' ? record : textOf(record.message ?? record.msg);
  const found = text === undefined ? null : MESSAGE.exec(text);
  if (!text || !found) return undefined;
  const [values, keys = '{}'] = text.slice(found.index).split(/(\{.*)/s);
  const pairs = Array.from(values.matchAll(PAIR), ([, name, value]) => [
    name,
    name.endsWith('_id') ? value : loggedValue(value),
  ]);
  const around: Fields = typeof record === 'string' ? { timestamp: text.slice(0, found.index) } : record;
  return { name: found[1], metric: { ...around, ...Object.fromEntries(pairs), ...fieldsOf(parsed(keys)) } };
}

export const livekitLog: TraceReader = {
  source: 'livekit',
  title: 'LiveKit log lines',
  start() {
    const speeches = new Map<string, Speech>();
    /** The latest speech of each job, since one worker's log holds many calls at once. */
    const latest = new Map<string, string>();
    let held: { kind: MetricKind; metric: Record<string, unknown>; origin: string } | undefined;
    let byOrder = false;

    const settle = (): void => {
      if (!held) return;
      const { kind, metric, origin } = held;
      held = undefined;
      const job = `${origin} ${textOf(metric.job_id ?? metric.jobId ?? metric.room) ?? JSON.stringify(metric.pid)}`;
      const named = textOf(metric.sequence_id ?? metric.speech_id ?? metric.speechId ?? metric.sequenceId);
      const id = named ?? (kind === 'eou' ? undefined : latest.get(job)) ?? String(speeches.size + 1);
      byOrder ||= named === undefined;
      latest.set(job, id);
      const speech = speeches.getOrInsertComputed(id, () => new Speech());
      speech.add(kind, metric);
    };

    return {
      add(record, origin) {
        const continued = held && typeof record === 'string' ? CONTINUED.exec(record) : null;
        if (held && continued) {
          held.metric[continued[1]] ??= loggedValue(continued[2]);
          return true;
        }
        settle();
        const logged = loggedMetric(record);
        if (!logged || logged.name === 'RealtimeModel') return false;
        held = { kind: logged.name.toLowerCase() as MetricKind, metric: logged.metric, origin };
        return true;
      },
      finish() {
        settle();
        const order =
          'These lines have no speech id, so their order ties them to turns. A speculative LLM run, or calls that overlap in a log with no job ids, can land on the wrong turn. Metrics records avoid that.';
        return {
          turns: Array.from(speeches, ([id, speech]) => speech.turn(id)),
          notes: [LIVEKIT_NOTE, ...(byOrder ? [order] : [])],
        };
      },
    };
  },
};
