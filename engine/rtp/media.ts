import type { CodecName } from '../audio/codecs.ts';
import type { Endpoint } from '../lines/line.ts';
import type { SrtpKeys } from './srtp-keys.ts';

export interface PayloadFormat {
  readonly payloadType: number;
  readonly codec: CodecName;
}

/** What two ends have agreed, such as through SDP. */
export interface Media {
  /** Where to send. It is a numeric address. */
  readonly remote: Endpoint;
  /** The first is sent; any may arrive. */
  readonly formats: readonly [PayloadFormat, ...PayloadFormat[]];
  readonly ptimeMs: number;
  /** False during early media and on hold. */
  readonly sending: boolean;
  /** Of telephone events, where the far end takes them. */
  readonly eventPayloadType?: number;
  readonly rtcpPort?: number;
  /** Where the signalling comes from, which makes it a plausible source of media too. */
  readonly peerAddress?: string;
  readonly keys?: SrtpKeys;
}
