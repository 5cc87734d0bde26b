// The tuned path: Linux's own calls, through koffi, on memory that never moves.
import { getSystemErrorName } from 'node:util';
import koffi from 'koffi';
import { hostNow } from '../clock.ts';
import { askForKernelStamps, kernelStamp, libc, recvmsg, SOL_SOCKET, setsockopt, structure } from '../linux.ts';
import { arrivalStamp } from './arrival-stamp.ts';
import type { Pacer, Sockets } from './pacer.ts';
import {
  ERROR,
  FIELDS_PER_SLOT,
  KERNEL_TIME,
  LENGTH,
  MAX_PAYLOAD_BYTES,
  PAYLOAD_OFFSET,
  type PacketMemory,
  PEER_OFFSET,
  SLOT_BYTES,
  SOCKET,
  TIMES_PER_SLOT,
} from './packet-memory.ts';
import { packAddress, SOCKADDR_BYTES, type SocketAddress, unpackAddress } from './socket-address.ts';

const openSocket = libc.func('int socket(int, int, int)');
const bind = libc.func('int bind(int, void *, int)');
const getsockname = libc.func('int getsockname(int, void *, void *)');
const close = libc.func('int close(int)');
const sendto = libc.func('int sendto(int, void *, size_t, int, void *, int)');
const epollCreate = libc.func('int epoll_create1(int)');
const epollControl = libc.func('int epoll_ctl(int, int, int, void *)');
const epollWait = libc.func('int epoll_wait(int, void *, int, int)');
const ppoll = libc.func('int ppoll(void *, size_t, void *, void *)');

const CLOEXEC = 0x80000;
const DATAGRAM_NONBLOCKING = 0x2 | 0x800 | CLOEXEC;
const SO_RCVBUF = 8;
const MSG_TRUNC = 0x20;
const READABLE = 1;
const EPOLL_CTL_ADD = 1;
/** struct epoll_event is packed on x86-64 alone. */
const EPOLL_DATA = process.arch === 'x64' ? 1 : 2;

/** A descriptor, or a negative error number. `address` gets the port that the system chose. */
function boundSocket(address: Uint8Array): number {
  const descriptor: number = openSocket(address[0], DATAGRAM_NONBLOCKING, 0);
  if (descriptor < 0 || bind(descriptor, address, SOCKADDR_BYTES) < 0) {
    const errno = koffi.errno();
    close(descriptor);
    return -errno;
  }
  askForKernelStamps(descriptor);
  setsockopt(descriptor, SOL_SOCKET, SO_RCVBUF, Int32Array.of(1 << 20), 4);
  getsockname(descriptor, address, Int32Array.of(SOCKADDR_BYTES));
  return descriptor;
}

export class LinuxSockets implements Sockets {
  readonly wakeEarlyNs = 450_000;
  readonly #memory: PacketMemory;
  readonly #pacer: Pacer;
  readonly #descriptors = new Map<number, number>();
  readonly #epoll: number = epollCreate(CLOEXEC);
  readonly #event = structure(16);
  readonly #pollDescriptor = structure(8);
  readonly #timespec = structure(16);
  /** One packet, laid out as a slot. A slot's own page may not be mapped yet, which would delay the stamp. */
  readonly #packet = structure(SLOT_BYTES);
  readonly #peerAt = this.#packet.at + BigInt(PEER_OFFSET);
  readonly #payloadAt = this.#packet.at + BigInt(PAYLOAD_OFFSET);
  readonly #vector = structure(16);
  readonly #control = structure(32);
  readonly #message = structure(56);
  readonly #ownAddress = structure(SOCKADDR_BYTES);
  readonly #own: number;

  constructor(memory: PacketMemory, pacer: Pacer) {
    this.#memory = memory;
    this.#pacer = pacer;
    this.#ownAddress.octets.set(packAddress({ address: '127.0.0.1', port: 0 }));
    this.#own = boundSocket(this.#ownAddress.octets);
    this.#pollDescriptor.words.set([this.#epoll, READABLE]);
    new BigUint64Array(this.#vector.words.buffer).set([this.#payloadAt, BigInt(MAX_PAYLOAD_BYTES)]);
    new BigUint64Array(this.#message.words.buffer).set([this.#peerAt, 0n, this.#vector.at, 1n, this.#control.at]);
  }

  open(socket: number, local: SocketAddress, done: Parameters<Sockets['open']>[2]): void {
    const address = packAddress(local);
    const descriptor = boundSocket(address);
    if (descriptor < 0) {
      done({ code: getSystemErrorName(descriptor) });
      return;
    }
    this.#event.words[0] = READABLE;
    this.#event.words.set([socket, descriptor], EPOLL_DATA);
    epollControl(this.#epoll, EPOLL_CTL_ADD, descriptor, this.#event.at);
    this.#descriptors.set(socket, descriptor);
    done({ port: unpackAddress(address).port });
  }

  close(socket: number): void {
    close(this.#descriptors.get(socket));
    this.#descriptors.delete(socket);
  }

  send(slot: number): void {
    const { times, fields } = this.#memory;
    const first = slot * FIELDS_PER_SLOT;
    const descriptor = this.#descriptors.get(fields[first + SOCKET]);
    const length = fields[first + LENGTH];
    const { words } = this.#packet;
    for (let word = PEER_OFFSET / 4; word * 4 < PAYLOAD_OFFSET + length; word++) words[word] = fields[first + word];
    let nowNs = hostNow();
    while (nowNs < times[slot * TIMES_PER_SLOT]) nowNs = hostNow();
    const sent: number = sendto(descriptor, this.#payloadAt, length, 0, this.#peerAt, SOCKADDR_BYTES);
    times[slot * TIMES_PER_SLOT] = nowNs;
    fields[first + ERROR] = sent < 0 ? koffi.errno() : 0;
  }

  run(): never {
    const pacer = this.#pacer;
    for (;;) {
      const sleepNs = pacer.step(this);
      const slot = pacer.receiveSlot();
      if (sleepNs > 0) {
        pacer.restWhileIdle(false);
        this.#timespec.words[0] = 0;
        this.#timespec.words[2] = sleepNs;
        if (ppoll(this.#pollDescriptor.at, slot < 0 ? 0 : 1, this.#timespec.at, null) <= 0) {
          if (pacer.expectsPacket) this.#warmUp();
          continue;
        }
      }
      if (slot >= 0 && epollWait(this.#epoll, this.#event.at, 1, 0) > 0) this.#receive(slot);
    }
  }

  /**
   * After a sleep the processor's caches are cold, and the kernel takes up to 70 µs over a send that otherwise takes 5.
   * That would lie between a stamp and its packet, so an empty datagram to this thread itself goes through first.
   */
  #warmUp(): void {
    sendto(this.#own, this.#payloadAt, 0, 0, this.#ownAddress.at, SOCKADDR_BYTES);
    this.#read(this.#own);
  }

  #read(descriptor: number): number {
    this.#message.words[2] = SOCKADDR_BYTES;
    this.#message.words[10] = this.#control.octets.length;
    return recvmsg(descriptor, this.#message.at, 0);
  }

  #receive(slot: number): void {
    const length = this.#read(this.#event.words[EPOLL_DATA + 1]);
    const nowNs = hostNow();
    const header = this.#message.words;
    if (length < 0 || header[12] & MSG_TRUNC) return;

    const { times, fields } = this.#memory;
    const kernelNs = Math.min(nowNs, kernelStamp(this.#message, this.#control));
    times[slot * TIMES_PER_SLOT + KERNEL_TIME] = kernelNs;
    times[slot * TIMES_PER_SLOT] = arrivalStamp(nowNs, kernelNs);

    const first = slot * FIELDS_PER_SLOT;
    const { words } = this.#packet;
    for (let word = PEER_OFFSET / 4; word * 4 < PAYLOAD_OFFSET + length; word++) fields[first + word] = words[word];
    fields[first + LENGTH] = length;
    this.#pacer.received(slot, this.#event.words[EPOLL_DATA]);
  }
}
