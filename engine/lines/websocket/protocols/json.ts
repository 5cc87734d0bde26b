import { type Fields, fieldsOf, parsed, textOf } from '../../../json-fields.ts';
import type { Meaning, Message } from '../protocol.ts';

/** A message that should be a JSON object, labelled by one of its members. */
export function labelled(message: Message, member: string): Meaning {
  if (typeof message !== 'string') return { label: 'binary', body: {} };
  const body: Fields = fieldsOf(parsed(message));
  return { label: textOf(body[member]) ?? 'text', body };
}

export function fromBase64(value: unknown): Uint8Array {
  return Buffer.from(textOf(value) ?? '', 'base64');
}
