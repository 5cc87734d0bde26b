import { parentPort, workerData } from 'node:worker_threads';
import { sha256InThisThread } from './file-bytes.ts';

parentPort?.postMessage(await sha256InThisThread(workerData));
