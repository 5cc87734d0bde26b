// Reads the calls of a live run back from its folder, also while they go on, and after a crash.

import { join } from 'node:path';
import { InputError, validated } from '../errors.ts';
import { ENGINE_LOG_EXTENSION, readEngineLog } from './engine-log.ts';
import { type CallEvent, callEventSchema } from './events.ts';
import { LINE_READERS } from './line-reader.ts';
import { callFile, type Manifest, manifestSchema } from './manifest.ts';
import { fileIn, readRunJson, textIn } from './run-folder.ts';
import { eventsOf, scriptOf } from './script.ts';
import type { LoadedCall } from './source.ts';
import type { CallTracks } from './track.ts';

export interface Run {
  readonly folder: string;
  readonly manifest: Manifest;
}

/** For a live run. `openPaths` takes imports, captures and recordings too. */
export function openRun(folder: string): Run {
  return { folder, manifest: validated(manifestSchema, readRunJson(folder), join(folder, 'run.json')) };
}

export function readEvents({ folder }: Run, call: number): CallEvent[] {
  const name = callFile(call, 'events.jsonl');
  const text = textIn(folder, name);
  if (text === undefined) throw new InputError(`${join(folder, name)} is missing. Restore it from a copy.`);
  const lines = text.split('\n');
  return lines.flatMap((line, index) => {
    if (line.trim() === '') return [];
    const place = `${join(folder, name)}, line ${index + 1}`;
    try {
      return validated(callEventSchema, JSON.parse(line), place);
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      // A line that has no end yet was torn by a crash, or is still being written.
      if (index === lines.length - 1) return [];
      throw new InputError(`${place} is not valid JSON. Restore the file from a copy.`);
    }
  });
}

export async function loadRunCall(run: Run, call: number): Promise<LoadedCall> {
  const { folder, manifest } = run;
  // Events come first: the packets that an event speaks of are written before it.
  const events = readEvents(run, call);
  const reader = await LINE_READERS[manifest.line.kind]();
  const line = await reader({ manifest, call, events, file: (extension) => fileIn(folder, callFile(call, extension)) });
  const engineLog = fileIn(folder, callFile(call, ENGINE_LOG_EXTENSION));
  const { codecOfFrame: _forTheScript, record, ...tracks } = line;
  return {
    tracks: {
      ...tracks,
      call,
      script: scriptOf(events, manifest.stimuli, line),
      engineTurns: engineLog ? await readEngineLog(engineLog) : undefined,
      answeredNs: eventsOf(events, 'answered')[0]?.at_ns,
      failure: eventsOf(events, 'ended').at(-1)?.reason,
    },
    record: { profile: eventsOf(events, 'dial')[0]?.profile ?? manifest.settings.profiles[0], ...record },
  };
}

export async function readCall(run: Run, call: number): Promise<CallTracks> {
  return (await loadRunCall(run, call)).tracks;
}
