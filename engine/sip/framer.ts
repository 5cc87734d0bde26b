// Cuts a byte stream into SIP messages by their Content-Length (RFC 3261 §18.3).
import { isStartLine } from './message.ts';

/** What one UDP datagram holds, and far above any real message. */
export const MAX_MESSAGE_BYTES = 65_000;

export class SipFramer {
  #pending = Buffer.alloc(0);
  /** Set once the stream has turned out not to be SIP, or a message is too long. Nothing more comes out after that. */
  broken = false;

  /** The messages that these bytes complete. */
  push(bytes: Uint8Array): Buffer[] {
    if (this.broken) return [];
    this.#pending = Buffer.concat([this.#pending, bytes]);
    const messages: Buffer[] = [];
    for (let message = this.#next(); message; message = this.#next()) messages.push(message);
    return messages;
  }

  #next(): Buffer | undefined {
    // Empty lines between messages are keep-alives.
    const start = this.#pending.findIndex((byte) => byte !== 0x0d && byte !== 0x0a);
    const pending = this.#pending.subarray(start < 0 ? this.#pending.length : start);
    this.#pending = pending;
    const blank = pending.indexOf('\r\n\r\n');
    const head = pending.toString('utf8', 0, Math.max(blank, 0));
    const bodyBytes = Number(/^(?:content-length|l)[ \t]*:[ \t]*(\d+)/im.exec(head)?.[1] ?? 0);
    const length = blank < 0 ? pending.length + 1 : blank + 4 + bodyBytes;
    this.broken = length > MAX_MESSAGE_BYTES || (blank >= 0 && !isStartLine(head.split('\r\n', 1)[0]));
    if (this.broken || length > pending.length) return undefined;
    this.#pending = pending.subarray(length);
    return pending.subarray(0, length);
  }
}
