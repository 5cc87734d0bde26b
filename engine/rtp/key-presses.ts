// Telephone events (RFC 4733 §2.3).
//
// |     event     |E|R|  volume   |           duration            |

export const KEY_PRESS_MS = 160;
const KEYS = '0123456789*#ABCD';
const END = 0x80;
const VOLUME_DBM0 = 10;
/** §2.5.1.4 */
export const END_PACKETS = 3;

/** The payloads of one key press, one for each frame. */
export function keyPressPayloads(key: string, ptimeMs: number, clockHz: number): Uint8Array[] {
  const event = KEYS.indexOf(key);
  if (event < 0) throw new RangeError(`There is no key ${key}`);
  const frames = Math.ceil(KEY_PRESS_MS / ptimeMs);
  return Array.from({ length: frames + END_PACKETS - 1 }, (_, frame) => {
    const ticks = (Math.min(frame + 1, frames) * ptimeMs * clockHz) / 1000;
    return Uint8Array.of(event, (frame + 1 >= frames ? END : 0) | VOLUME_DBM0, ticks >> 8, ticks);
  });
}

/** The key in an event's payload. */
export function keyIn(payload: Uint8Array): string | undefined {
  return payload.length >= 4 ? KEYS[payload[0]] : undefined;
}
