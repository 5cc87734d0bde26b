import { isMainThread } from 'node:worker_threads';
import { bytesOf } from './audio.ts';
import { decoderOf, type LoadedCodec } from './codec.ts';
import { OPUS_RATE_HZ, opusSampleCount } from './opus-packet.ts';

// The package's native build is up to four times as fast, which live calls need. But it has one output buffer for all
// threads, and crashes the process when a thread that loaded it ends. So other threads take the WebAssembly build.
const { Decoder, Encoder } = await (isMainThread ? import('@evan/opus') : import('@evan/opus/wasm/index.js'));

const FORMAT = { channels: 1, sample_rate: OPUS_RATE_HZ } as const;
/** High enough that coding noise does not move a boundary. */
const BITRATE = 48_000;
const OPUS_SET_BITRATE = 4002;
const OPUS_SET_COMPLEXITY = 4010;
/** The library's input buffer. Real packets stay under the network's 1500 bytes. */
const LARGEST_PAYLOAD = 8192;

export const OPUS: LoadedCodec = {
  encoder() {
    const encoder = new Encoder({ ...FORMAT, application: 'voip' });
    encoder.ctl(OPUS_SET_BITRATE, BITRATE);
    encoder.ctl(OPUS_SET_COMPLEXITY, 5);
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
