/** Holds the state of one stream, so give it that stream's frames in order. */
export interface Encoder {
  encode(samples: Int16Array): Uint8Array;
}

/** Holds the state of one stream. A payload that cannot be decoded gives silence. */
export interface Decoder {
  decode(payload: Uint8Array): Int16Array;
  /** Decodes `bytes` from `start` up to `end` into `target` from `at` on, without allocating. Returns the sample count. */
  decodeInto(bytes: Uint8Array, start: number, end: number, target: Int16Array, at: number): number;
}

export interface LoadedCodec {
  encoder(): Encoder;
  decoder(): Decoder;
}

/** How many samples the payload from `start` up to `end` holds. */
export type SampleCounter = (bytes: Uint8Array, start?: number, end?: number) => number;

export function decoderOf(sampleCount: SampleCounter, decodeInto: Decoder['decodeInto']): Decoder {
  return {
    decodeInto,
    decode(payload) {
      const samples = new Int16Array(sampleCount(payload));
      decodeInto(payload, 0, payload.length, samples, 0);
      return samples;
    },
  };
}

export function samplesPerByte(count: number): SampleCounter {
  return (bytes, start = 0, end = bytes.length) => (end - start) * count;
}
