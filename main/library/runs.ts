import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { manifestSchema } from '../../engine/capture/manifest.ts';
import { caseVerdictSchema } from '../../engine/cases/schema.ts';
import { explain } from '../../engine/errors.ts';
import { resultsSchema } from '../../engine/report/schema.ts';
import { homeFolder, homePath } from '../../native/home.ts';
import { type Notes, notesOf } from './notes.ts';

const { id, kind, started_unix_ms, target, subject } = manifestSchema.shape;
const importHeadSchema = z
  .object({
    id,
    started_unix_ms,
    kind: z.literal('import'),
    choices: z.object({ name: z.string().optional() }),
    files: z.array(z.object({ source: z.object({ name: z.string() }) })),
  })
  .transform(({ choices, files, ...head }) => {
    const names = files.map(({ source }) => source.name).join(', ');
    return { ...head, target: names, subject: { sut_identifier: choices.name ?? names } };
  });
const headSchema = z.union([z.object({ id, kind, started_unix_ms, target, subject }), importHeadSchema]);
const summarySchema = z.object({
  measurement: z.object({ network_profile: z.string().optional(), codec: z.string() }),
  results: resultsSchema.pick({ n_attempted: true, n_reported: true, ingress: true, playout: true, bound: true }),
  cases: z.array(caseVerdictSchema.pick({ verdict: true, expected: true })).optional(),
});
export type Summary = z.infer<typeof summarySchema>;

export interface LibraryRun extends Notes {
  readonly folder: string;
  /** Undefined where run.json is damaged, and `damage` says so. */
  readonly head: z.infer<typeof headSchema> | undefined;
  readonly damage?: string;
  /** One for each report that the run left. One that was cut short has none, and is judged when it is opened. */
  readonly summaries: readonly Summary[];
}

const readJson = (path: string): unknown => JSON.parse(readFileSync(path, 'utf8'));
const remembered = new Map<string, { modifiedMs: number; summaries: Summary[] }>();

function summariesIn(folder: string): Summary[] {
  const path = join(folder, 'report.json');
  try {
    const modifiedMs = statSync(path).mtimeMs;
    const known = remembered.get(path);
    if (known?.modifiedMs === modifiedMs) return known.summaries;
    const summaries = z.array(summarySchema).parse([readJson(path)].flat());
    remembered.set(path, { modifiedMs, summaries });
    return summaries;
  } catch {
    return [];
  }
}

function runIn(folder: string): LibraryRun {
  const run = { folder, head: undefined, labels: [], notes: '', summaries: summariesIn(folder) };
  let head: LibraryRun['head'];
  try {
    head = headSchema.parse(readJson(join(folder, 'run.json')));
    return { ...run, head, ...notesOf(head.id).read() };
  } catch (error) {
    return { ...run, head, damage: explain(error) ?? 'Its run.json is damaged.' };
  }
}

export function newRunFolder(): string {
  const time = new Date().toISOString().slice(0, 19).replaceAll(':', '');
  return homePath('runs', `${time}Z-${randomBytes(2).toString('hex')}`);
}

function runFolders(): string[] {
  const library = homeFolder('runs');
  return readdirSync(library)
    .map((name) => join(library, name))
    .filter((folder) => existsSync(join(folder, 'run.json')));
}

export function hasRuns(): boolean {
  return runFolders().length > 0;
}

/** The runs in the home folder, newest first. */
export function libraryRuns(): LibraryRun[] {
  return runFolders()
    .map(runIn)
    .sort((one, other) => (other.head?.started_unix_ms ?? 0) - (one.head?.started_unix_ms ?? 0));
}
