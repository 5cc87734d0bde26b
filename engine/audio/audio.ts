/** One channel of 16-bit sound. */
export interface Audio {
  readonly sampleRateHz: number;
  readonly samples: Int16Array;
}

export const FULL_SCALE = 32_768;

/** The nearest value that 16 bits hold. */
export function toSample(value: number): number {
  return Math.max(-FULL_SCALE, Math.min(FULL_SCALE - 1, Math.round(value)));
}

/** From values between −1 and 1. */
export function fromFloats(values: Float32Array): Int16Array {
  const samples = new Int16Array(values.length);
  for (let index = 0; index < values.length; index++) samples[index] = toSample(values[index] * FULL_SCALE);
  return samples;
}

/** The same memory, as little-endian bytes. */
export function bytesOf(samples: Int16Array): Uint8Array {
  return new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength);
}

export function joinSamples(parts: readonly Int16Array[]): Int16Array {
  const whole = new Int16Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** Channels of equal length, as frames of one sample from each. */
export function interleave(channels: readonly Int16Array[]): Int16Array {
  const frames = new Int16Array(channels.length * channels[0].length);
  for (const [channel, samples] of channels.entries()) {
    for (let index = 0; index < samples.length; index++) frames[index * channels.length + channel] = samples[index];
  }
  return frames;
}

/** One channel, counted from 0, out of interleaved frames. */
export function channelOf(frames: Int16Array, channel: number, channelCount: number): Int16Array {
  const samples = new Int16Array(Math.floor(frames.length / channelCount));
  for (let index = 0; index < samples.length; index++) samples[index] = frames[index * channelCount + channel];
  return samples;
}
