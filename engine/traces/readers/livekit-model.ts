// LiveKit's metrics of a speech-to-speech model. They have no speech id, and start at the response's creation.
import { textOf } from '../../json-fields.ts';
import { instantOf, measured } from '../quantities.ts';
import { knownStages, type TraceReader, tidyMs } from '../reader.ts';
import type { TraceTurn } from '../schema.ts';
import { loggedMetric } from './livekit-log.ts';
import { metricIn } from './livekit-records.ts';
import { msPerUnit } from './livekit-speech.ts';

export const livekitModel: TraceReader = {
  source: 'livekit',
  title: 'LiveKit realtime model metrics',
  start() {
    const turns = new Map<string, TraceTurn>();
    return {
      add(record) {
        const logged = loggedMetric(record);
        const metric = logged?.name === 'RealtimeModel' ? logged.metric : metricIn(record);
        if (!metric || (logged?.name !== 'RealtimeModel' && metric.type !== 'realtime_model_metrics')) return false;
        const firstAudioMs = measured(metric.ttftMs) ?? measured(metric.ttft, msPerUnit(metric));
        const id = textOf(metric.request_id ?? metric.requestId) ?? String(turns.size + 1);
        const unheard = metric.cancelled === true ? 'speculative' : 'unclassified';
        turns.set(id, {
          id,
          outcome: firstAudioMs === undefined ? unheard : 'responded',
          at_ms: tidyMs(instantOf(metric.timestamp ?? metric.time)),
          first_output_ms: null,
          answer_ms: null,
          stages_ms: knownStages({ first_audio: firstAudioMs }),
        });
        return true;
      },
      finish: () => ({
        turns: [...turns.values()].sort((one, other) => (one.at_ms ?? 0) - (other.at_ms ?? 0)),
        notes: [
          'These metrics leave out endpointing, so they give no time to first output. A greeting counts as a reply.',
        ],
      }),
    };
  },
};
