// The media loop's one job: send each packet when it is due, and be awake when one arrives. It sleeps until just
// before either, and polls the rest of the way. It knows nothing of RTP, and keeps packets in fixed memory.
import { type MessagePort, receiveMessageOnPort } from 'node:worker_threads';
import { hostNow } from '../clock.ts';
import { ArrivalForecast } from './arrival-forecast.ts';
import { DueHeap } from './due-heap.ts';
import {
  ERROR,
  FIELDS_PER_SLOT,
  NOT_SENT,
  type PacketMemory,
  RECEIVE_SLOTS,
  RECEIVED_TAKEN,
  REQUESTS,
  SOCKET,
  TIMES_PER_SLOT,
} from './packet-memory.ts';
import type { LoopMessage, LoopRequest } from './protocol.ts';
import type { SocketAddress } from './socket-address.ts';
import { YoungGarbage } from './young-garbage.ts';

/** The system's side of the loop. */
export interface Sockets {
  /** How late a sleep may end here, and so how early to wake for a send. */
  readonly wakeEarlyNs: number;
  open(socket: number, local: SocketAddress, done: (result: { port: number } | { code: string }) => void): void;
  close(socket: number): void;
  /** Waits out the last microseconds until the slot's time, then stamps and sends it. */
  send(slot: number): void;
}

/** New packets to send are noticed at least this often. */
const LONGEST_SLEEP_NS = 10_000_000;
/** A send this near is waited for without looking at anything else. */
const COMMIT_NS = 15_000;
/** Opening a socket takes long enough to delay a send that is nearer than this. */
const REQUEST_ROOM_NS = 400_000;
const REQUEST_PATIENCE_NS = 50_000_000;
/** The loop may run at real-time priority, so it must leave the machine a share of the core. */
const AWAKE_SHARE = 0.7;
const MOST_CREDIT_NS = 40_000_000;

export class Pacer {
  readonly #memory: PacketMemory;
  readonly #port: MessagePort;
  readonly #waiting: DueHeap;
  readonly #forecastOf = new Map<number, ArrivalForecast>();
  readonly #garbage = new YoungGarbage();
  #forecasts: ArrivalForecast[] = [];
  #requestsRead = 0;
  #received = 0;
  #lastRequestNs = 0.5;
  #lastStepNs = 0.5;
  #lastSleepNs = 0;
  /** How much longer the loop may stay awake without a rest. */
  #creditNs = 0.5;

  constructor(memory: PacketMemory, port: MessagePort) {
    this.#memory = memory;
    this.#port = port;
    this.#waiting = new DueHeap(memory.times);
  }

  /** Does what is due, and says for how many nanoseconds to sleep unless a packet arrives. */
  step(sockets: Sockets): number {
    const { toSend, times } = this.#memory;
    const nowNs = hostNow();
    this.#settleCredit(nowNs);
    const untilSendNs = this.#waiting.size > 0 ? times[this.#waiting.first * TIMES_PER_SLOT] - nowNs : 1e9;
    if (untilSendNs < COMMIT_NS) return this.#sendFirst(sockets);

    const queued = toSend.shift();
    if (queued >= 0) {
      this.#waiting.add(queued);
      return 0;
    }
    if (Atomics.load(this.#memory.counters, REQUESTS) !== this.#requestsRead) {
      if (untilSendNs > REQUEST_ROOM_NS || nowNs - this.#lastRequestNs > REQUEST_PATIENCE_NS) {
        this.#serveRequest(sockets);
        return 0;
      }
    }

    // Short of credit, the loop first stops waiting up for arrivals, and then for sends.
    let sleepNs = Math.min(LONGEST_SLEEP_NS, untilSendNs - (this.#creditNs > 0 ? sockets.wakeEarlyNs : 0));
    if (this.#creditNs > MOST_CREDIT_NS / 2) {
      for (let index = 0; index < this.#forecasts.length; index++) {
        const forecast = this.#forecasts[index];
        if (forecast.wakeNs < nowNs) forecast.skipOverdue(nowNs);
        sleepNs = Math.min(sleepNs, forecast.wakeNs - nowNs);
      }
    }
    if (this.#garbage.collectWithin(sleepNs)) return 0;
    this.#lastSleepNs = sleepNs > COMMIT_NS * 2 ? sleepNs | 0 : 0;
    return this.#lastSleepNs;
  }

  /** Whether the last sleep was cut short for a packet that is then nearly due, in either direction. */
  get expectsPacket(): boolean {
    return this.#lastSleepNs < LONGEST_SLEEP_NS && this.#creditNs > 0;
  }

  /** With no socket open and nothing to send, blocks until there is a request. */
  restWhileIdle(opening: boolean): void {
    if (opening || this.#forecasts.length > 0 || this.#waiting.size > 0) return;
    Atomics.wait(this.#memory.counters, REQUESTS, this.#requestsRead, 1000);
  }

  /** The slot for the next packet to arrive, or -1 if the owner has fallen so far behind that none is free. */
  receiveSlot(): number {
    const held = (this.#received - Atomics.load(this.#memory.counters, RECEIVED_TAKEN)) | 0;
    return held < RECEIVE_SLOTS ? this.#received & (RECEIVE_SLOTS - 1) : -1;
  }

  /** Hands over a slot whose stamp, peer, length and payload are filled in. */
  received(slot: number, socket: number): void {
    this.#memory.fields[slot * FIELDS_PER_SLOT + SOCKET] = socket;
    this.#forecastOf.get(socket)?.arrived(this.#memory.times[slot * TIMES_PER_SLOT]);
    this.#received = (this.#received + 1) | 0;
    this.#memory.done.push(slot);
  }

  #settleCredit(nowNs: number): void {
    const elapsedNs = nowNs - this.#lastStepNs;
    const awakeNs = elapsedNs - Math.min(elapsedNs, this.#lastSleepNs);
    this.#garbage.polled(awakeNs);
    // A long step is a stall of the host, not the loop's own spending.
    const creditNs = this.#creditNs + elapsedNs * AWAKE_SHARE - Math.min(awakeNs, 1_000_000);
    this.#creditNs = Math.max(-1_000_000, Math.min(MOST_CREDIT_NS, creditNs));
    this.#lastStepNs = nowNs;
    this.#lastSleepNs = 0;
  }

  #sendFirst(sockets: Sockets): 0 {
    const { fields, done } = this.#memory;
    const slot = this.#waiting.first;
    if (this.#forecastOf.has(fields[slot * FIELDS_PER_SLOT + SOCKET])) sockets.send(slot);
    else fields[slot * FIELDS_PER_SLOT + ERROR] = NOT_SENT;
    this.#waiting.removeFirst();
    done.push(slot);
    return 0;
  }

  #serveRequest(sockets: Sockets): void {
    const request = receiveMessageOnPort(this.#port)?.message as LoopRequest;
    const { socket } = request;
    const answer = (message: LoopMessage): void => {
      this.#forecasts = [...this.#forecastOf.values()];
      this.#port.postMessage(message);
    };
    this.#requestsRead = (this.#requestsRead + 1) | 0;
    this.#lastRequestNs = hostNow();
    if (request.type === 'close') {
      this.#forecastOf.delete(socket);
      sockets.close(socket);
      answer({ type: 'closed', socket });
      return;
    }
    sockets.open(socket, request.local, (result) => {
      if ('port' in result) this.#forecastOf.set(socket, new ArrivalForecast());
      answer({ type: 'opened', socket, result });
    });
  }
}
