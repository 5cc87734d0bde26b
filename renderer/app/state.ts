// What the whole window shares: where the user is, what is open, and what is running.
import type { Screen } from '../../main/desktop/contract.ts';
import type { AnalyzeOptions } from '../../main/jobs/analyze-options.ts';
import { messageOf } from '../components/use-async.ts';
import { shell } from './bridge.ts';
import { Shared } from './shared-state.ts';

/** Something open beside the fixed screens. */
export interface Document {
  /** `document-screen.tsx` has a view for each. */
  readonly kind: 'analysis' | 'comparison' | 'verification';
  readonly paths: readonly string[];
  /** Of a comparison: how its second side was being read. */
  readonly source?: AnalyzeOptions;
}

export const place = new Shared<Screen | Document>('measure');
export const documents = new Shared<readonly Document[]>([]);
/** What to call a document, by its key. */
export const titles = new Shared<Readonly<Record<string, { title: string; detail?: string }>>>({});
/** The one job that is timing something. A second would disturb it, so none can start meanwhile. */
export const running = new Shared<{ title: string; screen: Screen; stop(): void } | undefined>(undefined);
/** Counts up when a run, a stimulus or a calibration was added or changed, so that lists load again. */
export const storeVersion = new Shared(0);
export const toast = new Shared<{ tone: 'good' | 'bad'; text: string; reveal?: string } | undefined>(undefined);
/** What the Export menu item does for the document in view. */
export const exportAction = new Shared<(() => void) | undefined>(undefined);

export function storeChanged(): void {
  storeVersion.set(storeVersion.get() + 1);
}

export const keyOf = ({ kind, paths, source }: Document): string => JSON.stringify([kind, paths, source]);

export function show(document: Document, inBackground = false): void {
  const open = documents.get().find((other) => keyOf(other) === keyOf(document));
  if (!open) documents.set([...documents.get(), document]);
  if (!inBackground) place.set(open ?? document);
}

export function close(document: Document): void {
  documents.set(documents.get().filter((other) => other !== document));
  if (place.get() === document) place.set(documents.get().at(-1) ?? 'runs');
}

/** Files are known by their content, except Turnscope's own exports, which are there to be verified. */
export function openPaths(paths: readonly string[]): void {
  if (paths.length === 1 && /\.(zip|minisig|html|pdf)$/i.test(paths[0])) {
    show({ kind: 'verification', paths: [paths[0].replace(/\.minisig$/i, '')] });
  } else if (paths.length > 0) show({ kind: 'analysis', paths });
}

export async function trashRuns(folders: readonly string[]): Promise<void> {
  try {
    for (const folder of folders) {
      await shell('trashRun', folder);
      for (const document of documents.get()) if (document.paths.includes(folder)) close(document);
    }
  } finally {
    storeChanged();
  }
}

/** For an action that has no place of its own to show a failure. */
export function attempt(action: () => Promise<unknown>): void {
  action().catch((error) => toast.set({ tone: 'bad', text: messageOf(error) }));
}
