import { encodeWaveFromBuffer, SampleFormat } from '@echogarden/wave-codec';
import { bytesOf, interleave } from './audio.ts';

/** A 16-bit WAV file. The channels have equal lengths. */
export function encodeWav(channels: readonly Int16Array[], sampleRateHz: number): Uint8Array {
  return encodeWaveFromBuffer(bytesOf(interleave(channels)), sampleRateHz, channels.length, 16, SampleFormat.PCM);
}
