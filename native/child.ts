import { fork } from 'node:child_process';
import type { Readable } from 'node:stream';
import { entryPoint } from './package-files.ts';

export type ChildName = `${string}.child`;

interface ChildEvents {
  <Message>(event: 'message', listener: (message: Message) => void): unknown;
  (event: 'exit' | 'close', listener: (code: number | null, signal: string | null) => void): unknown;
  (event: 'error', listener: (error: Error) => void): unknown;
}

/** The part of Node's ChildProcess that the desktop app can offer too. */
export type Child = { on: ChildEvents; once: ChildEvents } & NodeJS.EventEmitter & {
    readonly pid?: number;
    readonly connected: boolean;
    readonly stderr: Readable | null;
    send(message: object | string, sent?: (error: Error | null) => void): unknown;
    disconnect(): void;
    kill(signal?: NodeJS.Signals): unknown;
  };

let start = (name: ChildName): Child =>
  fork(entryPoint(name), {
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    detached: process.platform !== 'win32',
    execArgv: [],
  });

/**
 * Starts one of Turnscope's helper processes, with a message channel that carries typed arrays. The helper must exit
 * on `disconnect`. It has its own process group, so Ctrl-C reaches only the parent, which ends its calls first.
 */
export function startChild(name: ChildName): Child {
  return start(name);
}

/** The desktop app's binary refuses to run as plain Node, so it starts helpers in its own way. */
export function startChildrenWith(starter: (name: ChildName) => Child): void {
  start = starter;
}
