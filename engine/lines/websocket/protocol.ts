import type { CodecName } from '../../audio/codecs.ts';
import type { Fields } from '../../json-fields.ts';
import type { WebsocketOptions } from './options.ts';
import type { WireFormat } from './wire-audio.ts';

/** A text or a binary message. */
export type Message = string | Uint8Array;

/** What a message, in either direction, means to the line. */
export interface Meaning {
  /** Such as `response.created`. */
  readonly label: string;
  readonly body: Fields;
  readonly audio?: Uint8Array;
  /** The listener is to drop the audio that it has not played yet. */
  readonly clears?: boolean;
  /** The listener is to say when it has played all that came before. */
  readonly mark?: string;
}

/** The socket, as a protocol sees it while it sets a call up. */
export interface Handshake {
  send(message: object): void;
  /** The next message with one of these labels, or undefined if none comes in time. */
  next(labels: readonly string[], withinMs: number): Promise<Meaning | undefined>;
}

/** What the caller says in one call. */
export interface Voice {
  audio(bytes: Buffer, frame: number): Message;
  played?(mark: string): Message;
  goodbye?(): Message;
}

export interface Protocol {
  readonly headers?: Readonly<Record<string, string>>;
  /** Throws an InputError for a codec that the protocol cannot carry. */
  format(codec: CodecName | undefined, options: WebsocketOptions): WireFormat;
  open(socket: Handshake, format: WireFormat, options: WebsocketOptions): Promise<Voice>;
  read(message: Message): Meaning;
}

export const FRAME_MS = 20;
