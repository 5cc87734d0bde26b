import { readSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { InputError } from '../errors.ts';
import { type ByteSource, readWav } from './read-wav.ts';
import type { AudioFormat, Sound } from './sound.ts';

export type { AudioFormat, Sound } from './sound.ts';

/** The most that Node reads in one go. */
const LARGEST_FILE_BYTES = 2 ** 31 - 1;
const HEAD_BYTES = 64;

/** Matched against a file's first bytes, read as Latin-1. */
const SIGNATURES: readonly (readonly [RegExp, AudioFormat])[] = [
  [/^(RIFF|RF64|BW64).{4}WAVE/s, 'WAV'],
  [/^fLaC/, 'FLAC'],
  [/^OggS.{23,}OpusHead/s, 'Ogg Opus'],
  // A tag, or the sync word of a layer III frame.
  [/^(ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb])/, 'MP3'],
];
const UNREAD_SIGNATURES: readonly (readonly [RegExp, string])[] = [
  [/^OggS.*vorbis/s, 'Ogg Vorbis'],
  [/^.{4}ftyp/s, 'MP4 or M4A'],
  [/^FORM.{4}AIF/s, 'AIFF'],
  [/^.E\xdf\xa3/s, 'WebM or Matroska'],
  [/^#!AMR/, 'AMR'],
  [/^\xff[\xf1\xf9]/, 'AAC'],
];

function matching<Name>(signatures: readonly (readonly [RegExp, Name])[], bytes: Uint8Array): Name | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, HEAD_BYTES));
  return signatures.find(([signature]) => signature.test(head))?.[1];
}

/** What a file is, from its first 64 bytes or more. */
export function audioFormatOf(head: Uint8Array): AudioFormat | undefined {
  return matching(SIGNATURES, head);
}

/** The name of an audio format that is known but cannot be decoded. */
export function unreadFormatOf(head: Uint8Array): string | undefined {
  return matching(UNREAD_SIGNATURES, head);
}

/** Skips an ID3v2 tag, which some programs also put before FLAC and WAV. Its size is in four bytes of seven bits. */
function afterTag(bytes: Uint8Array): Uint8Array {
  if (String.fromCharCode(...bytes.subarray(0, 3)) !== 'ID3') return bytes;
  return bytes.subarray(10 + bytes.subarray(6, 10).reduce((size, byte) => (size << 7) | (byte & 0x7f), 0));
}

function withSamples(sound: Sound, name: string): Sound {
  if (sound.channels[0].length === 0) throw new InputError(`${name} holds no samples. Export it again.`);
  return sound;
}

/** Decodes a file's bytes, known by their content. `name` is for messages. */
export async function decodeAudio(file: Uint8Array, name: string): Promise<Sound> {
  const bytes = afterTag(file);
  const format = audioFormatOf(bytes) ?? audioFormatOf(file);
  if (format === undefined) {
    const other = unreadFormatOf(bytes);
    const what =
      file.length === 0 ? 'is empty' : other ? `is ${other}, which Turnscope cannot decode` : 'is not an audio file';
    throw new InputError(`${name} ${what}. Give WAV, FLAC, MP3 or Ogg Opus.`);
  }
  const sound =
    format === 'WAV'
      ? readWav(bytes, name)
      : await (await import('./read-compressed.ts')).readCompressed(bytes, format, name);
  return withSamples(sound, name);
}

function onDisk(descriptor: number, length: number): ByteSource {
  let buffer = Buffer.alloc(0);
  return {
    length,
    read(at, count) {
      if (count > buffer.length) buffer = Buffer.alloc(count);
      return buffer.subarray(0, readSync(descriptor, buffer, 0, count, at));
    },
  };
}

/** A WAV file goes through in pieces, so that it is never in memory twice. */
export async function readAudio(path: string): Promise<Sound> {
  const handle = await open(path);
  try {
    const stats = await handle.stat();
    const file = onDisk(handle.fd, stats.size);
    if (stats.isFile() && audioFormatOf(file.read(0, HEAD_BYTES)) === 'WAV')
      return withSamples(readWav(file, path), path);
    if (stats.size > LARGEST_FILE_BYTES)
      throw new InputError(`${path} is over the limit of 2 GB for a compressed file. Split it, or lower its rate.`);
    return await decodeAudio(await handle.readFile(), path);
  } catch (error) {
    throw Object.assign(error as Error, { path });
  } finally {
    await handle.close();
  }
}
