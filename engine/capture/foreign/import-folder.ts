// A run folder of kind `import` holds each call of someone else's files by itself, and needs those files no more.
import { chmod, copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { PRIVATE_FILE } from '../../../native/home.ts';
import { InputError, validated } from '../../errors.ts';
import { type Choices, choicesSchema } from '../choices.ts';
import { callFile, manifestSchema } from '../manifest.ts';
import { readOwnCapture, rtpCallTracks } from '../rtp-call.ts';
import { fileIn, hashedFiles, readRunJson } from '../run-folder.ts';
import {
  type CallFacts,
  callFactsSchema,
  type FileFacts,
  type ForeignCall,
  type ForeignFile,
  fileFactsSchema,
  type SideTracks,
} from './file.ts';

const importedFileSchema = fileFactsSchema.extend({
  calls: z.array(callFactsSchema.extend({ call: z.int().positive() })),
});
export type ImportedFile = z.infer<typeof importedFileSchema>;

export const importManifestSchema = manifestSchema
  .pick({ format: true, id: true, instrument: true, started_unix_ms: true })
  .extend({ kind: z.literal('import'), choices: choicesSchema, files: z.array(importedFileSchema) });
export type ImportManifest = z.infer<typeof importManifestSchema>;

export function storedName({ source }: FileFacts, call: number): string {
  return callFile(call, source.kind === 'capture' ? 'pcapng' : 'wav');
}

async function load(
  path: string,
  { source }: FileFacts,
  { formats = [], codec = 'L16' }: CallFacts,
): Promise<SideTracks> {
  if (source.kind === 'capture') {
    const originUnixMs = Math.round(source.started_unix_ms ?? 0);
    return rtpCallTracks(await readOwnCapture(path, originUnixMs, formats), 'other');
  }
  const [{ readAudio }, { recordedTracks }] = await Promise.all([
    import('../../audio/read-audio.ts'),
    import('./recording.ts'),
  ]);
  const { channels, sampleRateHz } = await readAudio(path);
  if (channels.length !== 2) throw new InputError(`${path} no longer has two channels. Import the recording again.`);
  return recordedTracks(
    channels.map((samples) => ({ samples, sampleRateHz })),
    codec,
  );
}

function storedCall(folder: string, file: FileFacts, { call, ...facts }: ImportedFile['calls'][number]): ForeignCall {
  const name = storedName(file, call);
  const path = (): string => {
    const found = fileIn(folder, name);
    if (!found) throw new InputError(`${name} is missing. Import the file again.`);
    return found;
  };
  return {
    call,
    facts,
    load: async () => load(path(), file, facts),
    store: async (to) => {
      await copyFile(path(), to);
      await chmod(to, PRIVATE_FILE);
    },
    captures: () => hashedFiles(folder, [name]),
  };
}

export function openImport(folder: string): { readonly files: ForeignFile[]; readonly choices: Choices } {
  const { files, choices } = validated(importManifestSchema, readRunJson(folder), join(folder, 'run.json'));
  return {
    choices,
    files: files.map(({ calls, ...file }) => ({
      ...file,
      path: folder,
      calls: calls.map((call) => storedCall(folder, file, call)),
      refusals: [],
      close: () => {},
    })),
  };
}
