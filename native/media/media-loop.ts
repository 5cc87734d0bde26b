// The owner's side of the media loop: UDP sockets whose packets leave at a given instant, and are stamped both ways.

import { once } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import type { HostNs } from '../clock.ts';
import { entryPoint } from '../package-files.ts';
import { isTunable } from '../tunable.ts';
import { yieldToLoops } from '../yielding.ts';
import {
  ALL_SLOTS,
  ERROR,
  FIELDS_PER_SLOT,
  KERNEL_TIME,
  LENGTH,
  NOT_SENT,
  PacketMemory,
  RECEIVE_SLOTS,
  RECEIVED_TAKEN,
  REQUESTS,
  SOCKET,
  TIMES_PER_SLOT,
} from './packet-memory.ts';
import type { LoopKind, LoopMessage, LoopMode, LoopRequest, LoopStart } from './protocol.ts';
import { LastPeer, type SocketAddress } from './socket-address.ts';

export interface SocketOwner {
  /** The payload is valid only during the call. */
  received(payload: Uint8Array, source: SocketAddress, stampNs: HostNs, kernelNs: HostNs | undefined): void;
  /** Called every few milliseconds, to queue what comes next. */
  tick(): void;
}

/** Gets the stamp of a send, or the system's error number. It is not called if the socket closed first. */
export type Sent = (result: { readonly stampNs: HostNs } | { readonly errno: number }) => void;

export interface TimedSocket {
  readonly local: SocketAddress;
  /** False if the loop already holds all the packets that it can. */
  sendAt(dueNs: HostNs, payload: Uint8Array, destination: SocketAddress, sent: Sent): boolean;
  /** Drops what is still queued. The owner has heard of every packet once this resolves. */
  close(): Promise<void>;
}

const TICK_MS = 10;
/** Those of 50 calls, whose other work can hold up a loop that has no real-time priority. */
const MANY_SOCKETS = 100;
/** V8 lets a heap grow to four times what it keeps, which costs 130 MB at 100 calls and saves no time. */
const LEAN_HEAP = '--heap-growing-percent=30';

function loopKind(): LoopKind {
  return isTunable() ? 'tuned' : 'portable';
}

export class MediaLoop {
  static #shared: Promise<MediaLoop> | undefined;

  readonly mode: LoopMode;
  readonly #worker: Worker;
  readonly #memory: PacketMemory;
  readonly #owners = new Map<number, { readonly owner: SocketOwner; readonly source: LastPeer }>();
  readonly #answers = new Map<number, (message: LoopMessage) => void>();
  readonly #whenSent = new Map<number, Sent>();
  /** Used as a stack, so that no more memory is touched than is needed at once. */
  readonly #freeSlots = Array.from({ length: ALL_SLOTS - RECEIVE_SLOTS }, (_, index) => ALL_SLOTS - 1 - index);
  #lastSocket = 0;
  #timer: NodeJS.Timeout | undefined;

  /** One loop serves every call of the process. It does not keep the process alive while no socket is open. */
  static shared(): Promise<MediaLoop> {
    MediaLoop.#shared ??= MediaLoop.#start();
    return MediaLoop.#shared;
  }

  static async #start(): Promise<MediaLoop> {
    const memory = new PacketMemory();
    const workerData: LoopStart = { buffer: memory.buffer, kind: loopKind() };
    const worker = new Worker(entryPoint('media-loop.worker'), { workerData, execArgv: [] });
    const [{ mode }] = await once(worker, 'message');
    return new MediaLoop(worker, memory, mode);
  }

  private constructor(worker: Worker, memory: PacketMemory, mode: LoopMode) {
    this.mode = mode;
    this.#worker = worker;
    this.#memory = memory;
    worker.on('message', (message: LoopMessage) => {
      if (message.type !== 'ready') this.#answers.get(message.socket)?.(message);
    });
    worker.unref();
  }

  /** Rejects with the system's error code, such as EADDRINUSE. */
  async open(local: SocketAddress, owner: SocketOwner): Promise<TimedSocket> {
    const socket = ++this.#lastSocket;
    const { result } = await this.#ask<'opened'>({ type: 'open', socket, local });
    if ('code' in result) {
      throw Object.assign(new Error(`${result.code} on ${local.address}, port ${local.port}`), { code: result.code });
    }
    this.#owners.set(socket, { owner, source: new LastPeer() });
    if (this.#owners.size === MANY_SOCKETS) setFlagsFromString(LEAN_HEAP);
    if (this.#owners.size >= MANY_SOCKETS) yieldToLoops();
    this.#keepTicking();
    const destination = new LastPeer();
    let closed: Promise<void> | undefined;
    return {
      local: { address: local.address, port: result.port },
      sendAt: (dueNs, payload, peer, sent) => this.#queue(socket, dueNs, payload, destination.pack(peer), sent),
      close: () => (closed ??= this.#close(socket)),
    };
  }

  async #close(socket: number): Promise<void> {
    await this.#ask({ type: 'close', socket });
    this.#collect();
    this.#owners.delete(socket);
    this.#keepTicking();
  }

  #ask<Answer extends LoopMessage['type']>(request: LoopRequest): Promise<LoopMessage & { type: Answer }> {
    return new Promise((resolve) => {
      this.#answers.set(request.socket, (message) => {
        this.#answers.delete(request.socket);
        this.#keepTicking();
        resolve(message as LoopMessage & { type: Answer });
      });
      this.#keepTicking();
      this.#worker.postMessage(request);
      Atomics.add(this.#memory.counters, REQUESTS, 1);
      Atomics.notify(this.#memory.counters, REQUESTS);
    });
  }

  #keepTicking(): void {
    if (this.#owners.size + this.#answers.size > 0) {
      this.#timer ??= setInterval(() => this.#tick(), TICK_MS);
    } else {
      clearInterval(this.#timer);
      this.#timer = undefined;
    }
  }

  #queue(socket: number, dueNs: HostNs, payload: Uint8Array, peer: Uint8Array, sent: Sent): boolean {
    const slot = this.#freeSlots.pop();
    if (slot === undefined) return false;
    const memory = this.#memory;
    memory.times[slot * TIMES_PER_SLOT] = dueNs;
    memory.fields[slot * FIELDS_PER_SLOT + SOCKET] = socket;
    memory.fields[slot * FIELDS_PER_SLOT + LENGTH] = payload.length;
    memory.peer(slot).set(peer);
    memory.payload(slot).set(payload);
    this.#whenSent.set(slot, sent);
    memory.toSend.push(slot);
    return true;
  }

  #tick(): void {
    this.#collect();
    for (const { owner } of this.#owners.values()) owner.tick();
  }

  #collect(): void {
    // A flood must not hold the thread here for ever.
    for (let count = 0; count < ALL_SLOTS; count++) {
      const slot = this.#memory.done.shift();
      if (slot < 0) return;
      if (slot < RECEIVE_SLOTS) this.#deliverReceived(slot);
      else this.#deliverSent(slot);
    }
  }

  #deliverReceived(slot: number): void {
    const memory = this.#memory;
    const open = this.#owners.get(memory.fields[slot * FIELDS_PER_SLOT + SOCKET]);
    const kernelNs = memory.times[slot * TIMES_PER_SLOT + KERNEL_TIME] as HostNs;
    const stampNs = memory.times[slot * TIMES_PER_SLOT] as HostNs;
    const source = open?.source.unpack(memory.peer(slot));
    if (source) open?.owner.received(memory.payload(slot), source, stampNs, kernelNs || undefined);
    Atomics.add(memory.counters, RECEIVED_TAKEN, 1);
  }

  #deliverSent(slot: number): void {
    const errno = this.#memory.fields[slot * FIELDS_PER_SLOT + ERROR];
    const stampNs = this.#memory.times[slot * TIMES_PER_SLOT] as HostNs;
    const sent = this.#whenSent.get(slot);
    this.#whenSent.delete(slot);
    this.#freeSlots.push(slot);
    if (errno !== NOT_SENT) sent?.(errno === 0 ? { stampNs } : { errno });
  }
}
