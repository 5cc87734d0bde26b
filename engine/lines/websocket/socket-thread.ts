import { Worker } from 'node:worker_threads';
import { entryPoint } from '../../../native/package-files.ts';
import type { SocketCommand, SocketEvent, SocketMode } from './socket-messages.ts';

/** The socket thread, from outside. One serves all the calls of a run. */
export class SocketThread {
  readonly #worker = new Worker(entryPoint('socket-loop.worker'), { execArgv: [] });
  readonly #listeners = new Map<number, (event: SocketEvent) => void>();
  #lastId = 0;
  readonly mode = new Promise<SocketMode>((resolve, reject) => {
    this.follow((event) => event.type === 'ready' && resolve(event.mode), 0);
    this.#worker.once('error', reject);
  });

  constructor() {
    this.#worker.on('message', (events: SocketEvent[]) => {
      for (const event of events) {
        this.#listeners.get(event.id)?.(event);
        if (event.type === 'closed') this.#listeners.delete(event.id);
      }
    });
    this.#worker.on('error', ({ message }) => {
      for (const [id, listener] of this.#listeners) listener({ type: 'closed', id, reason: message, fault: 'THREAD' });
      this.#listeners.clear();
    });
  }

  /** Hears the events of a socket that was accepted or, with no id, of a new one. Returns the id. */
  follow(listener: (event: SocketEvent) => void, id = ++this.#lastId): number {
    this.#listeners.set(id, listener);
    return id;
  }

  command(command: SocketCommand): void {
    this.#worker.postMessage(command);
  }

  async close(): Promise<void> {
    await this.#worker.terminate();
  }
}
