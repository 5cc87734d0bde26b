import { InputError } from '../errors.ts';
import { fromFloats, joinSamples } from './audio.ts';
import { flacFrames } from './flac-frames.ts';
import { type CompressedFormat, framingOf } from './framing.ts';
import { checkSize, type Sound } from './sound.ts';

/** The libraries give floats, so a file goes through in pieces and only its 16-bit form is ever whole. */
const PIECE_BYTES = 1 << 16;

interface Decoded {
  readonly channelData: Float32Array[];
  readonly samplesDecoded: number;
  readonly sampleRate: number;
  readonly errors: readonly unknown[];
}

interface StreamDecoder {
  readonly ready: Promise<void>;
  decode(bytes: Uint8Array): Decoded | Promise<Decoded>;
  flush?(): Promise<Decoded>;
  free(): void;
}

async function flacDecoder(): Promise<StreamDecoder> {
  const decoder = new (await import('@wasm-audio-decoders/flac')).FLACDecoder();
  return { ready: decoder.ready, decode: (frame) => decoder.decodeFrames([frame]), free: () => decoder.free() };
}

function* evenPieces(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) yield bytes.subarray(at, at + PIECE_BYTES);
}

const DECODERS: Record<CompressedFormat, () => Promise<StreamDecoder>> = {
  FLAC: flacDecoder,
  MP3: async () => new (await import('mpg123-decoder')).MPEGDecoder(),
  'Ogg Opus': async () => new (await import('ogg-opus-decoder')).OggOpusDecoder(),
};

function damaged(name: string, format: CompressedFormat): InputError {
  return new InputError(
    `${name} is ${format} that is damaged or cut short, so its timing cannot be trusted. Export it again.`,
  );
}

async function* piecesOf(bytes: Uint8Array, format: CompressedFormat, name: string): AsyncGenerator<Decoded> {
  const decoder = await DECODERS[format]();
  await decoder.ready;
  try {
    try {
      for (const piece of (format === 'FLAC' ? flacFrames : evenPieces)(bytes)) yield await decoder.decode(piece);
      if (decoder.flush !== undefined) yield await decoder.flush();
    } finally {
      // A damaged file can spoil the decoder's own memory, so this can fail too.
      decoder.free();
    }
  } catch {
    throw damaged(name, format);
  }
}

export async function readCompressed(bytes: Uint8Array, format: CompressedFormat, name: string): Promise<Sound> {
  const { mono, fits } = framingOf(bytes, format);
  const pieces: Int16Array[][] = [];
  let sampleRateHz = 0;
  let totalSamples = 0;
  for await (const { channelData, samplesDecoded, sampleRate, errors } of piecesOf(bytes, format, name)) {
    if (errors.length > 0) throw damaged(name, format);
    if (samplesDecoded === 0) continue;
    const channels = mono ? channelData.slice(0, 1) : channelData;
    if (pieces.length > 0 && (sampleRate !== sampleRateHz || channels.length !== pieces[0].length))
      throw damaged(name, format);
    sampleRateHz = sampleRate;
    totalSamples += samplesDecoded * channels.length;
    checkSize(name, sampleRateHz, channels.length, totalSamples);
    pieces.push(channels.map(fromFloats));
  }
  if (pieces.length === 0 || !fits(totalSamples / pieces[0].length)) throw damaged(name, format);
  return {
    format,
    sampleRateHz,
    channels: pieces[0].map((_, channel) => joinSamples(pieces.map((piece) => piece[channel]))),
  };
}
