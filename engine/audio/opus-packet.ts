// The first byte of an Opus packet (RFC 6716 §3.1):
//
//    0 1 2 3 4 5 6 7
//   | config  |s| c |     config sets the frame length, and c the number of frames

/** Wideband holds all of speech, at a third of the work of 48 kHz. Any Opus stream can be decoded at this rate. */
export const OPUS_RATE_HZ = 16_000;
const LONGEST_PACKET_MS = 120;

function frameMs(config: number): number {
  if (config < 12) return [10, 20, 40, 60][config % 4];
  return config < 16 ? [10, 20][config % 2] : [2.5, 5, 10, 20][config % 4];
}

/** It is 0 for a packet that cannot be Opus. */
export function opusSampleCount(bytes: Uint8Array, start = 0, end = bytes.length): number {
  if (end <= start) return 0;
  const frames = [1, 2, 2, end - start > 1 ? bytes[start + 1] & 0x3f : 0][bytes[start] & 3];
  const packetMs = frames * frameMs(bytes[start] >> 3);
  return packetMs > LONGEST_PACKET_MS ? 0 : (packetMs * OPUS_RATE_HZ) / 1000;
}
