import { on } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { EndedTurn } from './live-residuals.ts';
import { residualsOf } from './residuals.ts';

const port = parentPort as MessagePort;

for await (const [ended] of on(port, 'message') as AsyncIterable<[EndedTurn | 'finish']>) {
  if (ended === 'finish') break;
  port.postMessage(await residualsOf(workerData as string, ended.truths, ended));
}
port.close();
