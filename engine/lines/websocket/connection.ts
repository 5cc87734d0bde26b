// One call's socket: it records every message, and tells its owner what each means.
import { EventEmitter } from 'node:events';
import { CallError } from '../../errors.ts';
import type { Ns } from '../../time.ts';
import type { LineContext } from '../line.ts';
import { CAPTURE_EXTENSION, type Captured, type CaptureHeader } from './capture.ts';
import { describeClose } from './faults.ts';
import type { Handshake, Meaning, Message, Protocol } from './protocol.ts';
import { blankMessage, blankText } from './secrets.ts';
import type { SocketEvent } from './socket-messages.ts';
import type { SocketThread } from './socket-thread.ts';

export interface Destination {
  readonly url: string;
  readonly headers: Record<string, string>;
  readonly secrets: readonly string[];
  readonly protocol: Protocol;
  readonly header: CaptureHeader;
}

interface News {
  received: [meaning: Meaning, atNs: Ns];
  sent: [frame: number, atNs: Ns];
  closed: [by: 'agent' | 'failure', reason: string];
}

export class Connection extends EventEmitter<News> implements Handshake {
  readonly #thread: SocketThread;
  readonly #destination: Destination;
  readonly #context: LineContext;
  readonly #id: number;
  /** What came before the line was up, which may be the start of a greeting. */
  #early: { meaning: Meaning; atNs: Ns; taken?: boolean }[] | undefined = [];
  #changed: (() => void) | undefined;
  #open = false;
  #closedBecause: string | undefined;

  constructor(thread: SocketThread, destination: Destination, context: LineContext) {
    super();
    this.#thread = thread;
    this.#destination = destination;
    this.#context = context;
    this.#id = thread.follow((event) => this.#take(event));
    this.#write(destination.header);
    thread.command({ type: 'connect', id: this.#id, url: destination.url, headers: destination.headers });
  }

  async opened(): Promise<void> {
    await this.#until(() => this.#open || undefined);
  }

  refuseClosed(): void {
    if (this.#closedBecause !== undefined) throw new CallError(this.#closedBecause);
  }

  next(labels: readonly string[], withinMs: number): Promise<Meaning | undefined> {
    return this.#until(() => {
      const found = this.#early?.find(({ meaning, taken }) => !taken && labels.includes(meaning.label));
      if (found) found.taken = true;
      return found?.meaning;
    }, withinMs);
  }

  /** Ends the handshake: the owner now hears what came during it, and all that follows. */
  release(): void {
    const early = this.#early ?? [];
    this.#early = undefined;
    for (const { meaning, atNs } of early) this.emit('received', meaning, atNs);
  }

  send(message: object): void {
    this.sendMessage(JSON.stringify(message));
  }

  sendMessage(message: Message, dueNs?: Ns, frame?: number): void {
    const hostNs = dueNs === undefined ? undefined : this.#context.clock.toHost(dueNs);
    this.#thread.command({ type: 'send', id: this.#id, message, dueNs: hostNs, tag: frame });
  }

  /** No frame that is still queued follows the goodbye. */
  async close(goodbye?: Message): Promise<void> {
    if (this.#closedBecause !== undefined) return;
    this.#thread.command({ type: 'cancel', id: this.#id });
    if (goodbye !== undefined) this.sendMessage(goodbye);
    this.#thread.command({ type: 'close', id: this.#id });
    await new Promise((resolve) => this.once('closed', resolve));
  }

  /** Words from the far end, fit to store. */
  blank(text: string): string {
    return blankText(text, this.#destination.secrets);
  }

  async #until<Value>(look: () => Value | undefined, withinMs?: number): Promise<Value | undefined> {
    let late = false;
    const giveUp = (): void => {
      late = true;
      this.#changed?.();
    };
    const timer = withinMs === undefined ? undefined : setTimeout(giveUp, withinMs);
    try {
      for (;;) {
        const value = look();
        if (value !== undefined || late) return value;
        this.refuseClosed();
        await new Promise<void>((resolve) => {
          this.#changed = resolve;
        });
      }
    } finally {
      clearTimeout(timer);
    }
  }

  #take(event: SocketEvent): void {
    const { clock } = this.#context;
    if (event.type === 'open') {
      this.#open = true;
      this.#context.recorder.event({ type: 'media', at_ns: clock.now(), local: event.local, formats: [] });
    } else if (event.type === 'sent') {
      const [at_ns, due_ns] = [clock.fromHost(event.atNs), event.dueNs && clock.fromHost(event.dueNs)];
      const isFrame = event.tag !== undefined;
      this.#record({ at_ns, from: 'caller', due_ns: isFrame ? due_ns : undefined }, event.message, isFrame);
      if (event.tag !== undefined) this.emit('sent', event.tag, at_ns);
    } else if (event.type === 'received') {
      const [meaning, atNs] = [this.#destination.protocol.read(event.message), clock.fromHost(event.atNs)];
      this.#record(
        { at_ns: atNs, read_ns: clock.fromHost(event.readNs), from: 'agent' },
        event.message,
        meaning.audio !== undefined,
      );
      if (this.#early) this.#early.push({ meaning, atNs });
      else this.emit('received', meaning, atNs);
    } else if (event.type === 'closed') {
      this.#closedBecause = this.blank(describeClose(event, this.#open));
      this.emit('closed', event.fault === undefined ? 'agent' : 'failure', this.#closedBecause);
    }
    this.#changed?.();
  }

  #record(stamps: Captured, message: Message, isAudio: boolean): void {
    if (typeof message !== 'string') this.#write({ ...stamps, base64: Buffer.from(message).toString('base64') });
    else this.#write({ ...stamps, text: isAudio ? message : blankMessage(message, this.#destination.secrets) });
  }

  #write(line: Captured | CaptureHeader): void {
    this.#context.recorder.append(CAPTURE_EXTENSION, Buffer.from(`${JSON.stringify(line)}\n`));
  }
}
