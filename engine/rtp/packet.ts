// RFC 3550 §5.1
//
//  0                   1                   2                   3
//  0 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6 7 8 9 0 1
// +---+-+-+-------+-+-------------+-------------------------------+
// |V=2|P|X|  CC   |M|     PT      |        sequence number        |
// +---+-+-+-------+-+-------------+-------------------------------+
// |                           timestamp                           |
// +---------------------------------------------------------------+
// |                             SSRC                              |
// +---------------------------------------------------------------+
// |        CC × CSRC, extension (X), payload, padding (P)         |

export const RTP_HEADER_BYTES = 12;
const VERSION = 2;
const PADDING = 0x20;
const EXTENSION = 0x10;
const STUN_COOKIE = 0x2112a442;

export interface RtpFields {
  marker: boolean;
  payloadType: number;
  sequence: number;
  timestamp: number;
  ssrc: number;
}

export interface RtpHeader extends RtpFields {
  /** Where the payload lies in the bytes that were read, without any padding. */
  payloadStart: number;
  payloadEnd: number;
}

/** A header for `readRtp` to fill again and again, so that reading allocates nothing. */
export function blankHeader(): RtpHeader {
  return { marker: false, payloadType: 0, sequence: 0, timestamp: 0, ssrc: 0, payloadStart: 0, payloadEnd: 0 };
}

export function uint16At(bytes: Uint8Array, at: number): number {
  return (bytes[at] << 8) | bytes[at + 1];
}

export function uint32At(bytes: Uint8Array, at: number): number {
  return uint16At(bytes, at) * 0x1_0000 + uint16At(bytes, at + 2);
}

/** Tells apart what can share a media port (RFC 7983 §7, RFC 5761 §4). */
export function datagramKind(bytes: Uint8Array, start = 0, end = bytes.length): 'rtp' | 'rtcp' | 'stun' | 'other' {
  const length = end - start;
  if (length >= 20 && bytes[start] < 4 && uint32At(bytes, start + 4) === STUN_COOKIE) return 'stun';
  if (length < 8 || bytes[start] >> 6 !== VERSION) return 'other';
  if (bytes[start + 1] >= 192 && bytes[start + 1] <= 223) return 'rtcp';
  return length >= RTP_HEADER_BYTES ? 'rtp' : 'other';
}

/** Fills `header` from the datagram between `start` and `end`, and says whether that is a whole RTP packet. */
export function readRtp(header: RtpHeader, bytes: Uint8Array, start = 0, end = bytes.length): boolean {
  if (!readRtpBeforePayload(header, bytes, start, end)) return false;
  if (bytes[start] & PADDING) header.payloadEnd -= bytes[end - 1];
  return header.payloadStart <= header.payloadEnd;
}

/** The same, for a packet that may be SRTP, whose last byte is no count of padding. */
export function readRtpBeforePayload(header: RtpHeader, bytes: Uint8Array, start: number, end: number): boolean {
  if (datagramKind(bytes, start, end) !== 'rtp') return false;
  let payloadStart = start + RTP_HEADER_BYTES + 4 * (bytes[start] & 0x0f);
  if (bytes[start] & EXTENSION) payloadStart += 4 + 4 * uint16At(bytes, payloadStart + 2);
  header.marker = bytes[start + 1] > 0x7f;
  header.payloadType = bytes[start + 1] & 0x7f;
  header.sequence = uint16At(bytes, start + 2);
  header.timestamp = uint32At(bytes, start + 4);
  header.ssrc = uint32At(bytes, start + 8);
  header.payloadStart = payloadStart;
  header.payloadEnd = end;
  return payloadStart <= end;
}

/** Writes a plain header over the first twelve bytes. The sequence number and timestamp wrap. */
function writeRtpHeader(packet: Uint8Array, fields: Readonly<RtpFields>): void {
  packet[0] = VERSION << 6;
  packet[1] = (fields.marker ? 0x80 : 0) | fields.payloadType;
  packet[2] = fields.sequence >> 8;
  packet[3] = fields.sequence;
  for (let byte = 0; byte < 4; byte++) {
    packet[4 + byte] = fields.timestamp >>> (24 - 8 * byte);
    packet[8 + byte] = fields.ssrc >>> (24 - 8 * byte);
  }
}

export function rtpPacket(fields: Readonly<RtpFields>, payload: Uint8Array): Uint8Array {
  const packet = Buffer.allocUnsafe(RTP_HEADER_BYTES + payload.length);
  writeRtpHeader(packet, fields);
  packet.set(payload, RTP_HEADER_BYTES);
  return packet;
}

/** How far one sequence number is ahead of another, across a wrap. */
export function sequenceStep(from: number, to: number): number {
  return ((to - from) << 16) >> 16;
}

/** How far one timestamp is ahead of another, across a wrap. */
export function timestampStep(from: number, to: number): number {
  return (to - from) | 0;
}
