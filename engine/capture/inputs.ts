// What the paths that a user gives are, by their content. A folder stands for all that is in it.
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { audioFormatOf, unreadFormatOf } from '../audio/read-audio.ts';
import { explain, InputError } from '../errors.ts';
import { headOf } from './file-bytes.ts';
import type { RecordingInput } from './foreign/recording.ts';
import { isCapture } from './pcap/records.ts';
import { isRunFolder, readRunJson } from './run-folder.ts';
import type { Refusal } from './source.ts';

const MOST_FILES = 100_000;
/** In the name of a file that holds one side of a call. */
const CALLER_WORD = /(?<![a-z])(caller|user|customer)(?![a-z])/i;
const AGENT_WORD = /(?<![a-z])(agent|assistant|bot)(?![a-z])/i;

/** It is plain data, so another thread can open it. */
export type Input =
  | { readonly kind: 'run' | 'import' | 'capture'; readonly path: string }
  | ({ readonly kind: 'recording'; readonly path: string } & RecordingInput);

export interface Found {
  readonly inputs: Input[];
  /** URLs, and files of no kind known here, which may be traces. `named` is false for one that only lay in a folder. */
  readonly others: { readonly path: string; readonly named: boolean }[];
  readonly refusals: Refusal[];
}

/** An error that the user can act on, as a refusal. Any other is thrown on. */
export function refusalOf(path: string, error: unknown): Refusal {
  const reason = explain(error);
  if (reason === undefined) throw error;
  return { path, reason };
}

export function isUrl(path: string): boolean {
  return /^https?:\/\//i.test(path);
}

async function visit(path: string, named: boolean, found: Found): Promise<void> {
  if (isUrl(path)) return void found.others.push({ path, named });
  const entry = await stat(path);
  if (entry.isFile()) {
    const head = await headOf(path);
    if (isCapture(head)) found.inputs.push({ kind: 'capture', path });
    else if (audioFormatOf(head) ?? unreadFormatOf(head))
      found.inputs.push({ kind: 'recording', path, paths: [path], subject: basename(path) });
    else found.others.push({ path, named });
  } else if (!entry.isDirectory()) {
    found.refusals.push({ path, reason: `${path} is a pipe or a device. Save what it gives to a file first.` });
  } else if (isRunFolder(path)) {
    found.inputs.push({ kind: readRunJson(path).kind === 'import' ? 'import' : 'run', path });
  } else {
    const before = { inputs: found.inputs.length, others: found.others.length };
    await visitFolder(path, found);
    // What lies beside captures or recordings is seldom their trace, and can be large.
    if (named && found.inputs.length > before.inputs) found.others.length = before.others;
  }
}

async function visitFolder(folder: string, found: Found): Promise<void> {
  const entries = (await readdir(folder, { withFileTypes: true })).filter(({ name }) => !name.startsWith('.'));
  for (const entry of entries.sort((one, other) => one.name.localeCompare(other.name, 'en', { numeric: true }))) {
    if (found.inputs.length + found.others.length > MOST_FILES) return;
    const path = join(folder, entry.name);
    try {
      // A link to a folder could lead round in a circle.
      if (!entry.isSymbolicLink() || (await stat(path)).isFile()) await visit(path, false, found);
    } catch (error) {
      found.refusals.push(refusalOf(path, error));
    }
  }
}

const pairOf = (paths: string[]): Input => ({
  kind: 'recording',
  path: paths.join(' with '),
  paths,
  subject: basename(paths[1]),
});

/** Joins files whose names differ only in a word for the side, such as `17-caller.wav` and `17-agent.wav`. */
function pairedByName(inputs: readonly Input[]): Input[] {
  const sideless = ({ kind, path }: Input): string =>
    kind === 'recording'
      ? join(dirname(path), basename(path).replace(CALLER_WORD, '\0').replace(AGENT_WORD, '\0'))
      : path;
  return [...Map.groupBy(inputs, sideless).values()].flatMap((alike) => {
    const [caller, agent] = [CALLER_WORD, AGENT_WORD].map((word) =>
      alike.find(({ path }) => word.test(basename(path))),
    );
    return alike.length === 2 && caller && agent && caller !== agent ? pairOf([caller.path, agent.path]) : alike;
  });
}

/** `pair` says that the paths are the caller's and the agent's side of one call. */
export async function findInputs(paths: readonly string[], pair = false): Promise<Found> {
  if (pair) return { inputs: [pairOf([...paths])], others: [], refusals: [] };
  const found: Found = { inputs: [], others: [], refusals: [] };
  for (const path of paths) {
    try {
      await visit(path, true, found);
    } catch (error) {
      found.refusals.push(refusalOf(path, error));
    }
  }
  if (found.inputs.length + found.others.length > MOST_FILES)
    throw new InputError(`That is over the limit of ${MOST_FILES} files for one job. Give a smaller folder.`);
  const inputs = pairedByName(found.inputs);
  const several = inputs.filter(({ kind }) => kind === 'recording').length > 1;
  // Recordings do not say whom they are of, so those of one folder are taken to be of one agent.
  const named = (input: Input): Input =>
    input.kind === 'recording' && several ? { ...input, subject: basename(dirname(resolve(input.paths[0]))) } : input;
  return { ...found, inputs: inputs.map(named) };
}
