// Between Electron's main process and the utility processes that it starts. Both ends are Turnscope's own code.
import type { ChildName } from '../../native/child.ts';

export type ToMain =
  | { readonly type: 'start-helper'; readonly id: number; readonly name: ChildName; readonly env: NodeJS.ProcessEnv }
  | { readonly type: 'tell-helper'; readonly id: number; readonly message: FromMain }
  | { readonly type: 'kill-helper'; readonly id: number; readonly signal: NodeJS.Signals }
  /** From a helper, for the process that asked for it. */
  | { readonly type: 'message'; readonly message: unknown }
  | { readonly type: 'print'; readonly id: number; readonly html: string };

export type HelperNews =
  | { readonly event: 'spawn'; readonly pid: number | undefined }
  | { readonly event: 'message'; readonly message: unknown }
  | { readonly event: 'stderr'; readonly text: string }
  | { readonly event: 'exit'; readonly code: number };

export type FromMain =
  /** It comes with the window's port. */
  | { readonly type: 'job' }
  /** The app is quitting, or a helper's owner has gone. */
  | { readonly type: 'disconnect' }
  | { readonly type: 'message'; readonly message: unknown }
  | ({ readonly type: 'helper'; readonly id: number } & HelperNews)
  | { readonly type: 'printed'; readonly id: number; readonly pdf?: Uint8Array; readonly failure?: string };
