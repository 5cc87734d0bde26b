// Audio as WebSocket protocols carry it: G.711, or 16-bit little-endian PCM.
import { bytesOf } from '../../audio/audio.ts';
import { A_LAW, MU_LAW } from '../../audio/g711.ts';

export const ENCODINGS = ['PCMU', 'PCMA', 'L16'] as const;

export interface WireFormat {
  readonly codec: (typeof ENCODINGS)[number];
  readonly sampleRateHz: number;
}

const LAWS = { PCMU: MU_LAW, PCMA: A_LAW };

export function encode({ codec }: WireFormat, samples: Int16Array): Buffer {
  return Buffer.from(codec === 'L16' ? bytesOf(samples) : LAWS[codec].encoder().encode(samples));
}

/** A decoder for one stream. A server may end a message in the middle of a sample. */
export function decoderFor({ codec }: WireFormat): (bytes: Uint8Array) => Int16Array {
  if (codec !== 'L16') return LAWS[codec].decoder().decode;
  let odd: Uint8Array = new Uint8Array(0);
  return (bytes) => {
    const whole = odd.length > 0 ? Buffer.concat([odd, bytes]) : bytes;
    const samples = new Int16Array(whole.length >> 1);
    bytesOf(samples).set(whole.subarray(0, samples.byteLength));
    odd = whole.subarray(samples.byteLength);
    return samples;
  };
}
