// The utility process in which the window's jobs run. Each job talks to the window directly, on a port of its own.
import type { MessagePortMain } from 'electron';
import { startChildrenWith } from '../../native/child.ts';
import { QUERIES, TASKS } from './job-table.ts';
import { BridgedChild, hearMain } from './main-link.ts';
import { serveJob } from './serve-job.ts';

const isTask = process.argv[2] === 'task';
const quitting = new AbortController();
let running = 0;

async function serve(port: MessagePortMain): Promise<void> {
  running++;
  await serveJob(isTask ? TASKS : QUERIES, port, quitting.signal);
  if (--running === 0 && (isTask || quitting.signal.aborted)) process.exit();
}

function quit(): void {
  quitting.abort();
  if (running === 0) process.exit();
}

startChildrenWith((name) => new BridgedChild(name));
hearMain((message, [port]) => {
  if (message.type === 'job') void serve(port);
  else if (message.type === 'disconnect') quit();
});
// Ctrl-C in the terminal that started the app reaches this process too, and calls must still be hung up.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, quit);
