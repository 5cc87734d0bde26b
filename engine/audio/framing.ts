// The decoders skip a damaged frame without a word, which would move all that follows it.
// Each format's own framing says how much sound there should be.
import type { AudioFormat } from './sound.ts';

export type CompressedFormat = Exclude<AudioFormat, 'WAV'>;

export interface Framing {
  /** Set where the decoder gives a single channel twice. */
  readonly mono?: boolean;
  /** Whether this many samples on each channel can be the file's unbroken sound. */
  fits(sampleCount: number): boolean;
}

/** STREAMINFO has the length in 36 bits, or 0 where the encoder did not know it. */
function flac(file: Buffer): Framing {
  return { fits: (sampleCount) => sampleCount >= file.readUIntBE(21, 5) % 2 ** 36 };
}

/** The last page's granule position counts the samples, with those that the header says to skip (RFC 7845 §4). */
function oggOpus(file: Buffer): Framing {
  return {
    fits(sampleCount) {
      const lastPage = file.lastIndexOf('OggS\0', -14);
      return (
        sampleCount >= Number(file.readBigInt64LE(lastPage + 6)) - file.readUInt16LE(file.indexOf('OpusHead') + 10)
      );
    },
  };
}

const MPEG1_KBPS = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const MPEG2_KBPS = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
const MPEG1_RATES_HZ = [44_100, 48_000, 32_000];

function mp3FrameAt(file: Buffer, at: number): { bytes: number; samples: number } | undefined {
  if (file[at] !== 0xff || (file[at + 1] & 0xe6) !== 0xe2) return undefined;
  const rateDivisor = [4, Number.NaN, 2, 1][(file[at + 1] >> 3) & 3];
  const [kbps, samples] = rateDivisor === 1 ? [MPEG1_KBPS, 1152] : [MPEG2_KBPS, 576];
  const rateHz = MPEG1_RATES_HZ[(file[at + 2] >> 2) & 3] / rateDivisor;
  const bytes = Math.floor((samples * 125 * kbps[file[at + 2] >> 4]) / rateHz);
  return bytes > 0 ? { bytes: bytes + ((file[at + 2] >> 1) & 1), samples } : undefined;
}

/** Each frame leads to the next. Sound beyond the end of that chain came from after a break. */
function mp3(file: Buffer): Framing {
  let at = file.findIndex((_, index) => mp3FrameAt(file, index) !== undefined);
  const mono = file[at + 3] >> 6 === 3;
  let chained = 0;
  for (let frame = mp3FrameAt(file, at); frame; frame = mp3FrameAt(file, at)) {
    at += frame.bytes;
    chained += frame.samples;
  }
  return { mono, fits: (sampleCount) => sampleCount <= chained };
}

export function framingOf(bytes: Uint8Array, format: CompressedFormat): Framing {
  return { FLAC: flac, MP3: mp3, 'Ogg Opus': oggOpus }[format](
    Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length),
  );
}
