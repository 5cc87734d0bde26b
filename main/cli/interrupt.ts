import { remark } from './output.ts';

/** The first Ctrl-C asks the job to stop and keep what it has. A second one ends the process at once. */
export function interruptSignal(): AbortSignal {
  const controller = new AbortController();
  const stop = (): void => {
    if (controller.signal.aborted) process.exit(130);
    if (process.stderr.isTTY) remark('\nStopping. Press Ctrl-C again to leave at once.');
    controller.abort();
  };
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, stop);
  return controller.signal;
}
