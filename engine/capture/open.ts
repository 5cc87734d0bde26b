// Opens any run, capture or recording as sources, whose calls load on demand.
import { InputError } from '../errors.ts';
import type { Report } from '../report/schema.ts';
import { amended, type Choices } from './choices.ts';
import type { ForeignFile } from './foreign/file.ts';
import { foreignSources } from './foreign/sources.ts';
import { findInputs, type Input, refusalOf } from './inputs.ts';
import type { Opened } from './source.ts';
import type { CallTracks } from './track.ts';

/** With the choices that hold for them, since an import remembers those that it was made with. */
export async function openForeign(
  input: Input,
  choices: Choices,
  signal?: AbortSignal,
): Promise<{ files: ForeignFile[]; choices: Choices }> {
  if (input.kind === 'recording')
    return { files: [await (await import('./foreign/recording.ts')).openRecording(input)], choices };
  if (input.kind === 'capture')
    return { files: [await (await import('./foreign/capture.ts')).openCapture(input.path, choices, signal)], choices };
  const stored = (await import('./foreign/import-folder.ts')).openImport(input.path);
  return { files: stored.files, choices: amended(stored.choices, choices) };
}

function joined(all: readonly Opened[]): Opened {
  return {
    sources: all.flatMap(({ sources }) => sources),
    refusals: all.flatMap(({ refusals }) => refusals),
    close: () => {
      for (const opened of all) opened.close();
    },
  };
}

/** An input that cannot be used gives a refusal, and no error. */
export async function openInput(input: Input, given: Choices, signal?: AbortSignal): Promise<Opened> {
  try {
    if (input.kind === 'run')
      return { ...joined([]), sources: [(await import('./run-source.ts')).runSource(input.path, given)] };
    const { files, choices } = await openForeign(input, given, signal);
    return joined(files.map((file) => foreignSources(file, choices)));
  } catch (error) {
    return { ...joined([]), refusals: [refusalOf(input.path, error)] };
  }
}

/** Opening a run folder reads only its run.json. A capture is gone through once, and a recording is decoded. */
export async function openPaths(
  paths: readonly string[],
  choices: Choices = {},
  pair = false,
  open = (input: Input): Promise<Opened> => openInput(input, choices),
): Promise<Opened> {
  const { inputs, refusals } = await findInputs(paths, pair);
  const all: Opened[] = [{ ...joined([]), refusals }];
  for (const input of inputs) all.push(await open(input));
  return joined(all);
}

/** The tracks of one of a report's calls, under the number that the report gives it. */
export async function tracksOfCall(
  { sources }: Pick<Opened, 'sources'>,
  report: Pick<Report, 'sources' | 'calls'>,
  call: number,
): Promise<CallTracks> {
  const wanted = report.calls.find((each) => each.call === call);
  const found = sources
    .filter(({ context }) => wanted && context.source.id === report.sources[wanted.source]?.id)
    .flatMap(({ calls }) => calls)
    .find((each) => each.call === wanted?.source_call);
  if (!found)
    throw new InputError(
      `The capture of call ${call} is not there. Give the run or file that the report was made from.`,
    );
  return { ...(await found.load()).tracks, call };
}
