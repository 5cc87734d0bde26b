import { Decoder, Encoder } from '@evan/opus';
import { bytesOf } from './audio.ts';
import { decoderOf, type LoadedCodec } from './codec.ts';
import { OPUS_RATE_HZ, opusSampleCount } from './opus-packet.ts';

const FORMAT = { channels: 1, sample_rate: OPUS_RATE_HZ } as const;
/** High enough that coding noise does not move a boundary. */
const BITRATE = 48_000;
/** The library's input buffer. Real packets stay under the network's 1500 bytes. */
const LARGEST_PAYLOAD = 8192;

export const OPUS: LoadedCodec = {
  encoder() {
    const encoder = new Encoder({ ...FORMAT, application: 'voip' });
    encoder.bitrate = BITRATE;
    encoder.complexity = 5;
    return { encode: (samples) => encoder.encode(bytesOf(samples)) };
  },
  decoder() {
    const decoder = new Decoder(FORMAT);
    return decoderOf(opusSampleCount, (bytes, start, end, target, at) => {
      const count = opusSampleCount(bytes, start, end);
      const place = target.subarray(at, at + count).fill(0);
      if (count === 0 || end - start > LARGEST_PAYLOAD) return count;
      try {
        bytesOf(place).set(decoder.decode(bytes.subarray(start, end)).subarray(0, place.byteLength));
      } catch {
        // A damaged packet stays silent, and the stream goes on.
      }
      return count;
    });
  },
};
