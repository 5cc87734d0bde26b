import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { levelDbov } from '../analysis/levels.ts';
import { annotateSpeech } from '../analysis/speech-end.ts';
import { type AudioFormat, decodeAudio } from '../audio/read-audio.ts';
import { InputError } from '../errors.ts';
import { sha256Of } from '../sha256.ts';
import { builtIn, builtInEntries, loadBuiltIn } from './built-in.ts';
import type { Stimulus } from './stimulus.ts';
import { importedPath, listImported, readKept } from './store.ts';

const LONGEST_S = 120;
const LARGEST_BYTES = 200e6;
const LONGEST_ID = 40;
const EXTENSIONS: Record<AudioFormat, string> = { WAV: 'wav', FLAC: 'flac', MP3: 'mp3', 'Ogg Opus': 'opus' };
const AUDIO_FILE = /^[^.].*\.(wave?|flac|mp3|opus|og[ga]|m4a|aac|aiff?)$/i;

/** A name that is safe as a file's on every system. */
export function idFrom(name: string): string {
  const words = name.normalize('NFC').match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*/gu) ?? [];
  const id = [...words.join('-')].slice(0, LONGEST_ID).join('');
  return /^(con|prn|aux|nul|com\d|lpt\d|)$/i.test(id) ? `stimulus${id && '-'}${id}` : id;
}

/** Decodes and annotates a file of the user's. Of several channels, the loudest plays. */
export async function stimulusFrom(bytes: Uint8Array, id: string, source: string, text?: string): Promise<Stimulus> {
  const { format, sampleRateHz, channels } = await decodeAudio(bytes, source);
  if (channels[0].length > LONGEST_S * sampleRateHz) throw tooLong(source);
  const samples = channels.reduce((loudest, next) => (levelDbov(next) > levelDbov(loudest) ? next : loudest));
  const audio = { sampleRateHz, samples };
  const speech = annotateSpeech(audio);
  if (!speech)
    throw new InputError(`${source} is silent, or too quiet to hold speech. Record it again, or raise its level.`);
  const record = {
    id,
    sha256: sha256Of(bytes),
    file: `${id}.${EXTENSIONS[format]}`,
    text,
    sample_rate_hz: sampleRateHz,
    sample_count: samples.length,
    speech_start_sample: speech.firstSample,
    speech_end_sample: speech.lastSample,
    moved: false,
  };
  return { record, audio, bytes };
}

function tooLong(source: string): InputError {
  return new InputError(`${source} is over the limit of ${LONGEST_S} s for a stimulus. Cut it to one question.`);
}

function readFile(path: string): Promise<Stimulus> {
  if (statSync(path).size > LARGEST_BYTES) throw tooLong(path);
  return stimulusFrom(readFileSync(path), idFrom(parse(path).name), path);
}

function readFolder(folder: string): Promise<Stimulus[]> {
  const files = readdirSync(folder).filter((file) => AUDIO_FILE.test(file));
  if (files.length === 0) throw new InputError(`${folder} holds no WAV, FLAC, MP3 or Ogg Opus file. Check the path.`);
  files.sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
  return Promise.all(files.map((file) => readFile(join(folder, file))));
}

/** What a name stands for, as Turnscope annotates it: a file, a folder of them, or else a stimulus in the library. */
export async function findStimuli(nameOrPath: string): Promise<Stimulus[]> {
  if (existsSync(nameOrPath))
    return statSync(nameOrPath).isDirectory() ? readFolder(nameOrPath) : [await readFile(nameOrPath)];
  const entry = builtInEntries().find(({ id }) => id === nameOrPath);
  if (entry) return [loadBuiltIn(entry)];
  const imported = listImported().find(({ id }) => id === nameOrPath);
  if (imported)
    return [await stimulusFrom(readFileSync(importedPath(imported.sha256)), imported.id, imported.id, imported.text)];
  throw new InputError(
    `${nameOrPath} does not exist, as a file or as a stimulus. Check the path, or list the names with: turnscope stimuli`,
  );
}

/** With the user's own annotation, if they have moved it. */
export function asAnnotated(stimulus: Stimulus): Stimulus {
  const { annotation } = readKept(stimulus.record.sha256);
  return annotation ? { ...stimulus, record: { ...stimulus.record, ...annotation, moved: true } } : stimulus;
}

/** Under an id that differs from those taken, also on a disk that ignores case. */
export function uniquelyNamed(stimulus: Stimulus, taken: readonly string[]): Stimulus {
  const { record } = stimulus;
  let id = record.id;
  for (let count = 2; taken.some((other) => other.toLowerCase() === id.toLowerCase()); count++)
    id = `${record.id}-${count}`;
  return { ...stimulus, record: { ...record, id, file: `${id}${parse(record.file).ext}` } };
}

/** In the order given, or else the built-in questions. One that is given twice comes twice, as the same object. */
export async function loadStimuli(namesOrPaths: readonly string[] = []): Promise<Stimulus[]> {
  const found =
    namesOrPaths.length > 0 ? (await Promise.all(namesOrPaths.map(findStimuli))).flat() : builtIn('question');
  const byHash = new Map<string, Stimulus>();
  return found.map((stimulus) => {
    const { sha256 } = stimulus.record;
    // A run may add built-in sounds of its own, such as interruptions, so their ids are never free.
    const others = [...builtInEntries(), ...[...byHash.values()].map(({ record }) => record)];
    const taken = others.filter((other) => other.sha256 !== sha256).map(({ id }) => id);
    return byHash.getOrInsertComputed(sha256, () => asAnnotated(uniquelyNamed(stimulus, taken)));
  });
}
