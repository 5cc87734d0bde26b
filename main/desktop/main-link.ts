// A utility process's side of its link to Electron's main process.
import { EventEmitter } from 'node:events';
import { PassThrough } from 'node:stream';
import type { MessagePortMain } from 'electron';
import type { Child, ChildName } from '../../native/child.ts';
import type { FromMain, HelperNews, ToMain } from './process-messages.ts';

let lastId = 0;

export function tellMain(message: ToMain): void {
  process.parentPort.postMessage(message);
}

/** Returns a function that stops listening. */
export function hearMain(listener: (message: FromMain, ports: MessagePortMain[]) => void): () => void {
  const hear = ({ data, ports }: Electron.MessageEvent): void => listener(data, ports);
  process.parentPort.setMaxListeners(0).on('message', hear);
  return () => void process.parentPort.off('message', hear);
}

/** A helper that the main process starts on this one's behalf, since only it can start a utility process. */
export class BridgedChild extends EventEmitter implements Child {
  pid: number | undefined;
  connected = true;
  readonly stderr = new PassThrough();
  readonly #id = ++lastId;
  readonly #stopHearing = hearMain((news) => news.type === 'helper' && news.id === this.#id && this.#hear(news));

  constructor(name: ChildName) {
    super();
    tellMain({ type: 'start-helper', id: this.#id, name, env: { ...process.env } });
  }

  send(message: unknown, sent?: (error: null) => void): void {
    tellMain({ type: 'tell-helper', id: this.#id, message: { type: 'message', message } });
    sent?.(null);
  }

  disconnect(): void {
    this.connected = false;
    tellMain({ type: 'tell-helper', id: this.#id, message: { type: 'disconnect' } });
  }

  kill(signal: NodeJS.Signals = 'SIGTERM'): void {
    tellMain({ type: 'kill-helper', id: this.#id, signal });
  }

  #hear(news: HelperNews): void {
    if (news.event === 'spawn') this.pid = news.pid;
    else if (news.event === 'message') this.emit('message', news.message);
    else if (news.event === 'stderr') this.stderr.write(news.text);
    else {
      this.connected = false;
      this.#stopHearing();
      this.stderr.end();
      this.emit('exit', news.code, null);
      this.emit('close', news.code, null);
    }
  }
}

export function printPdf(html: string): Promise<Uint8Array> {
  const id = ++lastId;
  tellMain({ type: 'print', id, html });
  return new Promise((resolve, reject) => {
    const stopHearing = hearMain((reply) => {
      if (reply.type !== 'printed' || reply.id !== id) return;
      stopHearing();
      if (reply.pdf) resolve(reply.pdf);
      else reject(new Error(reply.failure));
    });
  });
}
