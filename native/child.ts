import { type ChildProcess, fork } from 'node:child_process';
import { entryPoint } from './package-files.ts';

/**
 * Starts one of Turnscope's helper processes, with a message channel that carries typed arrays. The helper must exit
 * on `disconnect`. It has its own process group, so Ctrl-C reaches only the parent, which ends its calls first.
 */
export function startChild(name: `${string}.child`): ChildProcess {
  return fork(entryPoint(name), {
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    detached: process.platform !== 'win32',
    execArgv: [],
  });
}
