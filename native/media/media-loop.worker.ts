import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { favourThisThread } from '../priority.ts';
import { Pacer } from './pacer.ts';
import { PacketMemory } from './packet-memory.ts';
import type { LoopMessage, LoopStart } from './protocol.ts';

const { buffer, kind } = workerData as LoopStart;
const port = parentPort as MessagePort;
const memory = new PacketMemory(buffer);
const pacer = new Pacer(memory, port);
const sockets =
  kind === 'tuned'
    ? new (await import('./linux-sockets.ts')).LinuxSockets(memory, pacer)
    : new (await import('./portable-sockets.ts')).PortableSockets(memory, pacer);

port.postMessage({ type: 'ready', mode: { kind, realtime: favourThisThread() } } satisfies LoopMessage);
sockets.run();
