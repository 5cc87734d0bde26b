// WAV as it is really written. A library reader refuses placeholder lengths and RF64, and goes through floats.
//
//   "RIFF" size "WAVE", then chunks:  id (4) | size (4) | body, padded to an even length
import { InputError } from '../errors.ts';
import { FULL_SCALE, toSample } from './audio.ts';
import { A_LAW, MU_LAW } from './g711.ts';
import { checkSize, type Sound } from './sound.ts';

const EXTENSIBLE = 0xfffe;
/** A recorder that streams, or that crashed, leaves one of these where the length belongs. RF64 always has the last. */
const PLACEHOLDER_SIZES = [0, 0xffff_ffff];

/** Enough for a chunk's id and size, and for all of a format. */
const CHUNK_HEAD_BYTES = 64;
const MOST_CHUNKS = 1000;
const PIECE_FRAMES = 1 << 16;

type SampleReader = (view: DataView, at: number) => number;

/** By format tag and bytes per sample. */
const READERS: Record<string, SampleReader | undefined> = {
  '1/1': (view, at) => (view.getUint8(at) - 128) << 8,
  '1/2': (view, at) => view.getInt16(at, true),
  '1/3': (view, at) => toSample(view.getInt16(at + 1, true) + view.getUint8(at) / 256),
  '1/4': (view, at) => toSample(view.getInt32(at, true) / 65_536),
  '3/4': (view, at) => toSample(view.getFloat32(at, true) * FULL_SCALE),
  '3/8': (view, at) => toSample(view.getFloat64(at, true) * FULL_SCALE),
  '6/1': (view, at) => A_LAW.levels[view.getUint8(at)],
  '7/1': (view, at) => MU_LAW.levels[view.getUint8(at)],
};
const UNREAD_FORMATS: Record<number, string | undefined> = { 2: 'ADPCM', 17: 'IMA ADPCM', 49: 'GSM', 85: 'MP3' };

/** A file, in memory or on disk. What `read` gives is good only until its next call. */
export interface ByteSource {
  readonly length: number;
  read(at: number, length: number): Uint8Array;
}

interface Chunks {
  format?: DataView;
  data?: { readonly at: number; readonly length: number };
}

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function chunksOf(file: ByteSource): Chunks {
  const chunks: Chunks = {};
  let longSize = 0;
  for (
    let at = 12, count = 0;
    at + 8 <= file.length && !(chunks.format && chunks.data) && count < MOST_CHUNKS;
    count++
  ) {
    const head = Buffer.from(file.read(at, Math.min(CHUNK_HEAD_BYTES, file.length - at)));
    const id = head.toString('latin1', 0, 4);
    let size = head.readUInt32LE(4);
    if (id === 'data' && PLACEHOLDER_SIZES.includes(size)) size = longSize || Number.POSITIVE_INFINITY;
    size = Math.min(size, file.length - at - 8);
    const body = viewOf(head.subarray(8, 8 + size));
    // RF64 keeps the real length in a chunk of its own (EBU Tech 3306).
    if (id === 'ds64' && size >= 16) longSize = Number(body.getBigUint64(8, true));
    if (id === 'fmt ') chunks.format = body;
    if (id === 'data') chunks.data = { at: at + 8, length: size };
    at += 8 + size + (size % 2);
  }
  return chunks;
}

function readChannel(piece: DataView, read: SampleReader, offset: number, frameBytes: number, into: Int16Array): void {
  for (let index = 0; index < into.length; index++) into[index] = read(piece, offset + index * frameBytes);
}

/** Nearly every long recording is 16-bit stereo, and it goes several times as fast two frames at a time. */
function readStereoPairs(piece: DataView, left: Int32Array, right: Int32Array): void {
  for (let pair = 0; pair < left.length; pair++) {
    const first = piece.getInt32(8 * pair, true);
    const second = piece.getInt32(8 * pair + 4, true);
    left[pair] = (first & 0xffff) | (second << 16);
    right[pair] = (first >>> 16) | (second & ~0xffff);
  }
}

export function readWav(source: Uint8Array | ByteSource, name: string): Sound {
  const file: ByteSource =
    'read' in source ? source : { length: source.length, read: (at, length) => source.subarray(at, at + length) };
  const { format, data } = chunksOf(file);
  if (format === undefined || format.byteLength < 16 || data === undefined) {
    throw new InputError(`${name} is a WAV file whose header is damaged or cut short. Export it again.`);
  }
  const extensible = format.getUint16(0, true) === EXTENSIBLE && format.byteLength >= 26;
  const tag = format.getUint16(extensible ? 24 : 0, true);
  const channelCount = format.getUint16(2, true);
  const sampleRateHz = format.getUint32(4, true);
  const bits = format.getUint16(14, true);
  // A sample may sit in a wider container than its bits need, and then it fills the container from the top.
  const containerBytes = format.getUint16(12, true) / channelCount;
  const sampleBytes =
    Number.isInteger(containerBytes) && containerBytes * 8 >= bits ? containerBytes : Math.ceil(bits / 8);
  const read = READERS[`${tag}/${sampleBytes}`];
  if (read === undefined) {
    const kind = UNREAD_FORMATS[tag] ?? `format ${tag} with ${bits} bits`;
    throw new InputError(`${name} is a WAV file in ${kind}, which Turnscope cannot decode. Convert it to PCM.`);
  }
  checkSize(name, sampleRateHz, channelCount, data.length / sampleBytes);
  const frameBytes = channelCount * sampleBytes;
  const frames = Math.floor(data.length / frameBytes);
  const channels = Array.from({ length: channelCount }, () => new Int16Array(frames));
  for (let first = 0; first < frames; first += PIECE_FRAMES) {
    const count = Math.min(PIECE_FRAMES, frames - first);
    const piece = viewOf(file.read(data.at + first * frameBytes, count * frameBytes));
    if (read === READERS['1/2'] && channelCount === 2 && count % 2 === 0) {
      const [left, right] = channels.map(({ buffer }) => new Int32Array(buffer, 2 * first, count / 2));
      readStereoPairs(piece, left, right);
    } else {
      for (const [channel, samples] of channels.entries())
        readChannel(piece, read, channel * sampleBytes, frameBytes, samples.subarray(first, first + count));
    }
  }
  return { format: 'WAV', sampleRateHz, channels };
}
