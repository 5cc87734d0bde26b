import type { SocketThread } from '../../engine/lines/websocket/socket-thread.ts';
import type { RunClock } from '../../engine/run-clock.ts';
import type { Ns } from '../../engine/time.ts';
import type { ServerEvent } from './events.ts';

/** Where one session's events leave, each at its time. */
export class Outlet {
  readonly #thread: SocketThread;
  readonly #id: number;
  readonly #clock: RunClock;
  readonly #waiting = new Map<number, (sentNs: Ns) => void>();
  #count = 0;

  constructor(thread: SocketThread, id: number, clock: RunClock) {
    this.#thread = thread;
    this.#id = id;
    this.#clock = clock;
  }

  /** `left` is told when the first of them did, unless they are cancelled before. */
  send(events: readonly ServerEvent[], atNs?: Ns, left?: (sentNs: Ns) => void): void {
    if (left) this.#waiting.set(this.#count + 1, left);
    const dueNs = atNs === undefined ? undefined : this.#clock.toHost(atNs);
    for (const event of events) {
      const tag = ++this.#count;
      const message = JSON.stringify({ ...event, event_id: `event_${tag}` });
      this.#thread.command({ type: 'send', id: this.#id, message, dueNs, tag, exact: this.#waiting.has(tag) });
    }
  }

  cancel(): void {
    this.#thread.command({ type: 'cancel', id: this.#id });
  }

  sent(tag: number, sentNs: Ns): void {
    this.#waiting.get(tag)?.(sentNs);
    this.#waiting.delete(tag);
  }
}
