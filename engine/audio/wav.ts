import { encodeWaveFromBuffer, SampleFormat } from '@echogarden/wave-codec';
import { bytesOf, interleave } from './audio.ts';

/** A 16-bit WAV file. The channels have equal lengths. */
export function encodeWav(channels: readonly Int16Array[], sampleRateHz: number): Uint8Array {
  return encodeWaveFromBuffer(bytesOf(interleave(channels)), sampleRateHz, channels.length, 16, SampleFormat.PCM);
}

/** The start of a 16-bit WAV file that grows as it is recorded. Its lengths are the placeholder that readers know. */
export function openEndedWavHeader(channelCount: number, sampleRateHz: number): Uint8Array {
  const header = encodeWaveFromBuffer(new Uint8Array(), sampleRateHz, channelCount, 16, SampleFormat.PCM);
  return header.fill(0xff, 4, 8).fill(0xff, -4);
}
