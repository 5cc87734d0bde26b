// The events of an OpenAI Realtime session that bear on timing, under their GA and beta names.
import { type Fields, fieldsOf, textOf } from '../json-fields.ts';

export const AUDIO_DELTAS: readonly unknown[] = ['response.output_audio.delta', 'response.audio.delta'];

/** A stretch of the caller's speech as the endpointer saw it, and what followed before the next. */
export interface Utterance {
  startedMs?: number;
  stoppedMs?: number;
  readonly responses: Response[];
}

export interface Response {
  readonly id: string | undefined;
  readonly createdMs: number | undefined;
  firstAudioMs?: number;
}

export class RealtimeEvents {
  /** The first holds the responses that came before any speech. */
  readonly utterances: Utterance[] = [{ responses: [] }];
  readonly #byId = new Map<string | undefined, Response>();

  add(type: unknown, event: Fields, atMs: number): void {
    const current = this.utterances[this.utterances.length - 1];
    if (type === 'input_audio_buffer.speech_started') {
      this.utterances.push({ startedMs: atMs, responses: [] });
    } else if (type === 'input_audio_buffer.speech_stopped' || type === 'input_audio_buffer.committed') {
      // A commit follows each stop. Without turn detection it stands alone, and is the end of the turn.
      const open = current.startedMs !== undefined && current.stoppedMs === undefined;
      const repeats = type === 'input_audio_buffer.committed' && current.responses.length === 0;
      if (open) current.stoppedMs = atMs;
      else if (!repeats || current.stoppedMs === undefined) this.utterances.push({ stoppedMs: atMs, responses: [] });
    } else if (type === 'response.created') {
      this.#open(current, textOf(fieldsOf(event.response).id), atMs);
    } else if (AUDIO_DELTAS.includes(type)) {
      const id = textOf(event.response_id);
      const response = (id ? this.#byId.get(id) : current.responses.at(-1)) ?? this.#open(current, id, undefined);
      response.firstAudioMs ??= atMs;
    }
  }

  #open(utterance: Utterance, id: string | undefined, createdMs: number | undefined): Response {
    const response = { id, createdMs };
    utterance.responses.push(response);
    this.#byId.set(id, response);
    return response;
  }
}
