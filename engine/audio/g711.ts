import * as alawmulaw from 'alawmulaw';
import { decoderOf, type LoadedCodec, samplesPerByte } from './codec.ts';

type Law = Pick<typeof alawmulaw.alaw, 'decodeSample' | 'encodeSample'>;

export interface G711Codec extends LoadedCodec {
  /** The sample that each byte stands for. */
  readonly levels: Int16Array;
}

/** Tables stand in for the library's arithmetic, so that an hour decodes in tens of milliseconds. */
function tabled(law: Law): G711Codec {
  const levels = Int16Array.from({ length: 256 }, (_, code) => law.decodeSample(code));
  const decoder = decoderOf(samplesPerByte(1), (bytes, start, end, target, at) => {
    let from = start;
    let to = at;
    for (; from + 4 <= end; from += 4, to += 4) {
      target[to] = levels[bytes[from]];
      target[to + 1] = levels[bytes[from + 1]];
      target[to + 2] = levels[bytes[from + 2]];
      target[to + 3] = levels[bytes[from + 3]];
    }
    for (; from < end; from++, to++) target[to] = levels[bytes[from]];
    return end - start;
  });
  let table: Uint8Array | undefined;
  return {
    levels,
    decoder: () => decoder,
    encoder() {
      table ??= new Uint8Array(65_536).map((_, index) => law.encodeSample(index - 32_768));
      const codes = table;
      return {
        encode(samples) {
          const payload = Buffer.allocUnsafe(samples.length);
          for (let index = 0; index < samples.length; index++) payload[index] = codes[samples[index] + 32_768];
          return payload;
        },
      };
    },
  };
}

export const MU_LAW = tabled(alawmulaw.mulaw);
export const A_LAW = tabled(alawmulaw.alaw);
