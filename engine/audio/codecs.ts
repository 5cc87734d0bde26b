import { type LoadedCodec, type SampleCounter, samplesPerByte } from './codec.ts';
import type { CodecName } from './codec-names.ts';
import { OPUS_RATE_HZ, opusSampleCount } from './opus-packet.ts';

export type { Decoder, Encoder, LoadedCodec } from './codec.ts';
export { CODEC_NAMES, type CodecName } from './codec-names.ts';

export interface Codec {
  readonly name: CodecName;
  /** As in an SDP's rtpmap. */
  readonly sdpName: string;
  /** The static one, or the one that Turnscope offers. */
  readonly payloadType: number;
  /** The rate of the samples that go in and come out. */
  readonly sampleRateHz: number;
  readonly rtpClockHz: number;
  readonly sdpChannels?: number;
  readonly fmtp?: string;
  /** The fixed delay there and back: our encoder's on the way out, and our decoder's on the way in. */
  readonly delayMs: number;
  readonly sampleCount: SampleCounter;
  load(): Promise<LoadedCodec>;
}

const G711 = { sampleRateHz: 8000, rtpClockHz: 8000, delayMs: 0, sampleCount: samplesPerByte(1) };

export const CODECS: Readonly<Record<CodecName, Codec>> = {
  pcmu: {
    ...G711,
    name: 'pcmu',
    sdpName: 'PCMU',
    payloadType: 0,
    load: async () => (await import('./g711.ts')).MU_LAW,
  },
  pcma: { ...G711, name: 'pcma', sdpName: 'PCMA', payloadType: 8, load: async () => (await import('./g711.ts')).A_LAW },
  g722: {
    name: 'g722',
    sdpName: 'G722',
    payloadType: 9,
    sampleRateHz: 16_000,
    // RFC 3551 §4.5.2 keeps this mistaken clock for the sake of compatibility.
    rtpClockHz: 8000,
    // The encoder's and the decoder's filters together hold 22 samples.
    delayMs: 22 / 16,
    sampleCount: samplesPerByte(2),
    load: async () => (await import('./g722.ts')).G722,
  },
  opus: {
    name: 'opus',
    sdpName: 'opus',
    payloadType: 111,
    sampleRateHz: OPUS_RATE_HZ,
    // RFC 7587 §7 fixes the clock and the channels, whatever is really sent.
    rtpClockHz: 48_000,
    sdpChannels: 2,
    fmtp: `maxplaybackrate=${OPUS_RATE_HZ};sprop-maxcapturerate=${OPUS_RATE_HZ}`,
    // The encoder's look-ahead.
    delayMs: 6.5,
    sampleCount: opusSampleCount,
    load: async () => (await import('./opus.ts')).OPUS,
  },
};

/** The codec with this name in an SDP, in any case. */
export function codecNamed(sdpName: string): Codec | undefined {
  return Object.values(CODECS).find((codec) => codec.name === sdpName.toLowerCase());
}
