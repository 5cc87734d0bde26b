// LiveKit Agents metrics objects, from Python or JavaScript, joined by speech id in whatever order they come.
import { type Fields, isFields, textOf } from '../../json-fields.ts';
import type { TraceReader, TraceRecord } from '../reader.ts';
import type { TraceTurn } from '../schema.ts';
import { LIVEKIT_NOTE, type MetricKind, Speech } from './livekit-speech.ts';

const KINDS = new Map<unknown, MetricKind>([
  ['eou_metrics', 'eou'],
  ['llm_metrics', 'llm'],
  ['tts_metrics', 'tts'],
]);

/** A metric, whether alone or inside its `metrics_collected` event. */
export function metricIn(record: TraceRecord): Fields | undefined {
  if (typeof record === 'string') return undefined;
  return isFields(record.metrics) ? record.metrics : record;
}

/** Before 1.0 records had no `type`. */
function kindByFields(metric: Fields): MetricKind | undefined {
  if ('end_of_utterance_delay' in metric || 'endOfUtteranceDelay' in metric) return 'eou';
  if ('ttft' in metric) return 'llm';
  return 'ttfb' in metric ? 'tts' : undefined;
}

function inTimeOrder(one: TraceTurn, other: TraceTurn): number {
  return (one.at_ms ?? 0) - (other.at_ms ?? 0) || (one.id < other.id ? -1 : 1);
}

export const livekitRecords: TraceReader = {
  source: 'livekit',
  title: 'LiveKit metrics records',
  start() {
    const speeches = new Map<string, Speech>();
    let withoutId = 0;
    let lastId: string | undefined;
    let speech: Speech | undefined;
    return {
      add(record) {
        const metric = metricIn(record);
        if (!metric) return false;
        const id = textOf(metric.speech_id ?? metric.speechId ?? metric.sequence_id ?? metric.sequenceId);
        const kind = KINDS.get(metric.type) ?? (id && metric.type === undefined ? kindByFields(metric) : undefined);
        if (!kind) return false;
        if (id === undefined) {
          withoutId++;
          return true;
        }
        // A speech's records mostly come together, and a look-up among very many ids is slow.
        if (id !== lastId) {
          lastId = id;
          speech = speeches.get(id);
        }
        if (!speech) {
          speech = new Speech();
          speeches.set(id, speech);
        }
        speech.add(kind, metric);
        return true;
      },
      finish: () => ({
        turns: Array.from(speeches, ([id, each]) => each.turn(id)).sort(inTimeOrder),
        notes: [LIVEKIT_NOTE, ...(withoutId > 0 ? [`Records with no speech id belong to no turn: ${withoutId}.`] : [])],
      }),
    };
  },
};
