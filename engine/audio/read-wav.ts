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

function chunksOf(bytes: Uint8Array): Map<string, DataView> {
  const file = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const chunks = new Map<string, DataView>();
  for (let at = 12; at + 8 <= file.length && !(chunks.has('fmt ') && chunks.has('data')); ) {
    const id = file.toString('latin1', at, at + 4);
    const rest = file.length - at - 8;
    let size = file.readUInt32LE(at + 4);
    if (id === 'data' && PLACEHOLDER_SIZES.includes(size)) size = longDataSize(chunks.get('ds64')) || rest;
    size = Math.min(size, rest);
    if (['fmt ', 'data', 'ds64'].includes(id))
      chunks.set(id, new DataView(file.buffer, file.byteOffset + at + 8, size));
    at += 8 + size + (size % 2);
  }
  return chunks;
}

/** RF64 keeps the real length in a chunk of its own (EBU Tech 3306). */
function longDataSize(sizes: DataView | undefined): number {
  return sizes !== undefined && sizes.byteLength >= 16 ? Number(sizes.getBigUint64(8, true)) : 0;
}

function readChannel(data: DataView, read: SampleReader, offset: number, frameBytes: number): Int16Array {
  const samples = new Int16Array(Math.floor(data.byteLength / frameBytes));
  if (read === READERS['1/2']) {
    // Nearly every long recording is this kind, and the loop is three times as fast without the call.
    for (let index = 0; index < samples.length; index++)
      samples[index] = data.getInt16(offset + index * frameBytes, true);
  } else {
    for (let index = 0; index < samples.length; index++) samples[index] = read(data, offset + index * frameBytes);
  }
  return samples;
}

export function readWav(bytes: Uint8Array, name: string): Sound {
  const chunks = chunksOf(bytes);
  const [format, data] = [chunks.get('fmt '), chunks.get('data')];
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
  checkSize(name, sampleRateHz, channelCount, data.byteLength / sampleBytes);
  const channels = Array.from({ length: channelCount }, (_, channel) =>
    readChannel(data, read, channel * sampleBytes, channelCount * sampleBytes),
  );
  return { format: 'WAV', sampleRateHz, channels };
}
