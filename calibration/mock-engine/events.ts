// The Realtime server events that the mock engine sends, under GA or beta names.
import type { Dialect } from '../../engine/lines/websocket/protocols/realtime-session.ts';

export type ServerEvent = { readonly type: string } & Readonly<Record<string, unknown>>;

const NAMES = {
  ga: { audio: 'output_audio', item: 'conversation.item.added' },
  beta: { audio: 'audio', item: 'conversation.item.created' },
} as const;

export function itemAdded(dialect: Dialect, item: object): ServerEvent {
  return { type: NAMES[dialect].item, previous_item_id: null, item };
}

export function committed(dialect: Dialect, itemId: string): ServerEvent[] {
  const content = [{ type: 'input_audio', transcript: null }];
  return [
    { type: 'input_audio_buffer.committed', previous_item_id: null, item_id: itemId },
    itemAdded(dialect, {
      id: itemId,
      object: 'realtime.item',
      type: 'message',
      status: 'completed',
      role: 'user',
      content,
    }),
  ];
}

export function refusal(message: string): ServerEvent {
  return { type: 'error', error: { type: 'invalid_request_error', code: 'invalid_value', message } };
}

/** The events of one response. */
export class ResponseEvents {
  readonly #dialect: Dialect;
  readonly #place: { response_id: string; item_id: string; output_index: 0; content_index: 0 };

  constructor(dialect: Dialect, id: string) {
    this.#dialect = dialect;
    this.#place = { response_id: `resp_${id}`, item_id: `item_${id}_reply`, output_index: 0, content_index: 0 };
  }

  opening(): ServerEvent[] {
    const item = this.#item('in_progress');
    return [
      { type: 'response.created', response: this.#response('in_progress', []) },
      { type: 'response.output_item.added', response_id: this.#place.response_id, output_index: 0, item },
      itemAdded(this.#dialect, item),
      { type: 'response.content_part.added', ...this.#place, part: { type: 'audio', transcript: '' } },
    ];
  }

  delta(bytes: Buffer): ServerEvent {
    return { type: `response.${NAMES[this.#dialect].audio}.delta`, ...this.#place, delta: bytes.toString('base64') };
  }

  closing(status: 'completed' | 'cancelled'): ServerEvent[] {
    const item = this.#item(status === 'completed' ? status : 'incomplete');
    return [
      { type: `response.${NAMES[this.#dialect].audio}.done`, ...this.#place },
      { type: 'response.content_part.done', ...this.#place, part: { type: 'audio', transcript: '' } },
      { type: 'response.output_item.done', response_id: this.#place.response_id, output_index: 0, item },
      { type: 'response.done', response: this.#response(status, [item]) },
    ];
  }

  #item(status: string): object {
    const content = status === 'in_progress' ? [] : [{ type: NAMES[this.#dialect].audio, transcript: '' }];
    return { id: this.#place.item_id, object: 'realtime.item', type: 'message', status, role: 'assistant', content };
  }

  #response(status: string, output: object[]): object {
    return {
      id: this.#place.response_id,
      object: 'realtime.response',
      status,
      status_details: null,
      output,
      usage: null,
    };
  }
}
