import { InputError } from '../errors.ts';

export type AudioFormat = 'WAV' | 'FLAC' | 'MP3' | 'Ogg Opus';

/** What an audio file holds. The channels have equal lengths. */
export interface Sound {
  readonly format: AudioFormat;
  readonly sampleRateHz: number;
  readonly channels: readonly Int16Array[];
}

/** Over all channels: about three hours of 48 kHz stereo, or nine of 16 kHz. */
const MOST_SAMPLES = 2 ** 30;
const MOST_CHANNELS = 64;
const [LOWEST_RATE_HZ, HIGHEST_RATE_HZ] = [4000, 384_000];

/** Refuses sound past the limits, before any memory is taken for it. */
export function checkSize(name: string, sampleRateHz: number, channelCount: number, totalSamples: number): void {
  if (sampleRateHz < LOWEST_RATE_HZ || sampleRateHz > HIGHEST_RATE_HZ) {
    throw new InputError(
      `${name} gives its sample rate as ${sampleRateHz} Hz, and Turnscope reads ${LOWEST_RATE_HZ} to ${HIGHEST_RATE_HZ} Hz. Export it again.`,
    );
  }
  if (channelCount < 1 || channelCount > MOST_CHANNELS) {
    throw new InputError(
      `${name} has ${channelCount} channels, and Turnscope reads 1 to ${MOST_CHANNELS}. Export it again.`,
    );
  }
  if (totalSamples > MOST_SAMPLES) {
    const hours = (MOST_SAMPLES / channelCount / sampleRateHz / 3600).toFixed(1);
    throw new InputError(`${name} is too long: at its rate the limit is ${hours} hours. Split it, or lower its rate.`);
  }
}
