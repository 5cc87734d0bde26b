// A log of OpenAI Realtime events. They carry no time of their own, so each line has the recorder's stamp.
import { type Fields, fieldsOf, isFields, textOf } from '../../json-fields.ts';
import { instantOf, numberOf } from '../quantities.ts';
import { between, knownStages, type TraceReader, tidyMs } from '../reader.ts';
import { RealtimeEvents, type Utterance } from '../realtime-events.ts';
import type { TraceTurn } from '../schema.ts';

const EVENT_TYPE = /^(?:session|response|input_audio_buffer|conversation)\./;

interface Session {
  readonly origin: string;
  readonly events: RealtimeEvents;
  /** Where the recorder says that the caller's audio ended. */
  readonly endsMs: number[];
}

function stampOf(record: Fields): number | undefined {
  return numberOf(record.t_ms) ?? instantOf(record.t ?? record.timestamp ?? record.time ?? record.ts);
}

function turnOf(utterance: Utterance, id: string, fired: number, endMs: number | undefined): TraceTurn {
  const { startedMs, stoppedMs, responses } = utterance;
  const heard = responses.find(({ firstAudioMs }) => firstAudioMs !== undefined);
  const createdMs = responses[0]?.createdMs;
  const prompted = (startedMs ?? stoppedMs) !== undefined;
  const unheard = prompted && stoppedMs !== undefined ? 'silent' : 'unclassified';
  return {
    id: heard?.id ?? id,
    outcome: heard ? (prompted ? 'responded' : 'agent-initiated') : unheard,
    at_ms: tidyMs(endMs ?? stoppedMs ?? createdMs),
    first_output_ms: tidyMs(between(endMs ?? stoppedMs, heard?.firstAudioMs)),
    answer_ms: null,
    stages_ms: knownStages({
      endpointing: between(endMs, stoppedMs),
      response_start: between(stoppedMs, createdMs),
      first_audio: between(createdMs, heard?.firstAudioMs),
    }),
    endpointer: prompted ? { fired } : undefined,
  };
}

function turnsOf({ events: { utterances }, endsMs }: Session): TraceTurn[] {
  const turns: TraceTurn[] = [];
  const ends = endsMs.toSorted((one, other) => other - one);
  let fired = 0;
  utterances.forEach((utterance, index) => {
    const next = utterances.at(index + 1);
    const nextMs = next?.startedMs ?? next?.stoppedMs ?? Number.POSITIVE_INFINITY;
    const endMs = index > 0 && (ends.at(-1) ?? nextMs) < nextMs ? ends.pop() : undefined;
    const sounded = utterance.responses.some(({ firstAudioMs }) => firstAudioMs !== undefined);
    if (index === 0 && utterance.responses.length === 0) return;
    if (index === 0 || sounded || !next || endMs !== undefined) {
      turns.push(turnOf(utterance, String(index), fired, endMs));
      fired = 0;
      return;
    }
    // The caller went on before any reply was heard, so the endpointer fired inside the question.
    fired++;
    for (const { id, createdMs } of utterance.responses) {
      const figures = { first_output_ms: null, answer_ms: null, stages_ms: {} };
      turns.push({ id: id ?? String(index), outcome: 'speculative', at_ms: tidyMs(createdMs), ...figures });
    }
  });
  return turns;
}

export const realtimeLog: TraceReader = {
  source: 'realtime',
  title: 'Realtime event log',
  start() {
    const sessions: Session[] = [];
    let unstamped = 0;
    return {
      add(record, origin) {
        if (typeof record === 'string') return false;
        const event = isFields(record.event) ? record.event : record;
        const type = textOf(record.type ?? event.type) ?? '';
        const isMeta = type === '_capture.meta';
        if (!isMeta && !EVENT_TYPE.test(type)) return false;
        let session = sessions.at(-1);
        const begins = (isMeta || type === 'session.created') && session?.events.utterances.length !== 1;
        if (session?.origin !== origin || begins) {
          session = { origin, events: new RealtimeEvents(), endsMs: [] };
          sessions.push(session);
        }
        const atMs = isMeta ? instantOf(fieldsOf(event).speech_ended_t) : stampOf(record);
        if (atMs === undefined) unstamped += Number(!isMeta);
        else if (isMeta) session.endsMs.push(atMs);
        else session.events.add(type, event, atMs);
        return true;
      },
      finish() {
        const turns = sessions.flatMap(turnsOf);
        const notes = ['First output is the first audio delta, which may begin with silence.'];
        if (turns.some(({ outcome, stages_ms }) => outcome === 'responded' && !('endpointing' in stages_ms))) {
          notes.push(
            "Where the log does not say when the caller's audio ended, the clock starts at speech_stopped, and endpointing is left out.",
          );
        }
        if (unstamped > 0) notes.push(`Events with no stamp (t, t_ms or timestamp) were left out: ${unstamped}.`);
        return { turns, notes };
      },
    };
  },
};
