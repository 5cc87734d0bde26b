// All that the window can ask of the rest of the app. The window is sandboxed, so each request is checked on arrival.
import * as z from 'zod';

export const APP_ORIGIN = 'app://turnscope';

export const SCREENS = ['measure', 'runs', 'calibration', 'stimuli', 'bench', 'responder'] as const;
export type Screen = (typeof SCREENS)[number];

export const themeSchema = z.enum(['system', 'light', 'dark']);
export const SECRET_NAMES = ['TURNSCOPE_SIP_PASSWORD', 'TURNSCOPE_WS_TOKEN'] as const;
export type SecretName = (typeof SECRET_NAMES)[number];

const text = z.string().max(8192);
const filters = z.array(z.object({ name: text, extensions: z.array(text) })).optional();

/** What only Electron's main process can do. `shell.ts` has a handler for each. */
export const SHELL_REQUESTS = {
  /** The window is listening. It gets the paths that the app was started with. */
  ready: z.undefined(),
  chooseFiles: z.object({ title: text, filters, folder: z.boolean().optional(), many: z.boolean().optional() }),
  chooseDestination: z.object({ title: text, filters, name: text }),
  reveal: text,
  trashRun: text,
  copy: z.string(),
  setSecret: z.object({ target: text, name: z.enum(SECRET_NAMES), value: text, remember: z.boolean() }),
  secretsOf: text,
};
export type ShellRequest<Name extends keyof typeof SHELL_REQUESTS> = z.infer<(typeof SHELL_REQUESTS)[Name]>;

/** Asks for a port to a job process: a new one for a task, or the shared one for a query. */
export const jobRouteSchema = z.object({ kind: z.enum(['timed task', 'task', 'query']), secretsOf: text.optional() });
export type JobRoute = z.infer<typeof jobRouteSchema>;

/** From the window, on a job's port. Closing the port stops the job too. */
export const jobRequestSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('start'), name: z.string(), options: z.unknown() }),
  z.object({ type: z.literal('stop') }),
]);
export type JobRequest = z.infer<typeof jobRequestSchema>;

/** To the window, on a job's port. Progress comes in batches, so that a hundred calls cost few messages. */
export type JobReply =
  | { readonly type: 'progress'; readonly events: readonly unknown[] }
  | { readonly type: 'done'; readonly result: unknown }
  | { readonly type: 'failed'; readonly message: string };

/** From the menus and the system. */
export type Command =
  | { readonly type: 'go'; readonly screen: Screen }
  | { readonly type: 'open'; readonly paths: readonly string[] }
  /** Along the sidebar. */
  | { readonly type: 'step'; readonly by: 1 | -1 }
  | { readonly type: 'export' | 'sign' | 'verify' | 'stop' | 'close' };

/** What the preload script gives the page, as `window.turnscope`. A job's port goes by `window.postMessage`. */
export interface Bridge {
  shell(name: string, request: unknown): Promise<{ result: unknown } | { failure: string }>;
  onCommand(listener: (command: Command) => void): void;
  pathOf(file: File): string;
}
