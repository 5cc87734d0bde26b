// The portable path, for macOS and Windows: Node's own sockets, on this thread's event loop.
import { createSocket, type RemoteInfo, type Socket } from 'node:dgram';
import { isIPv6 } from 'node:net';
import { hostNow } from '../clock.ts';
import { EVENT_LOOP_WAKE_EARLY_NS, pollEventLoop } from '../poll-event-loop.ts';
import type { Pacer, Sockets } from './pacer.ts';
import {
  ERROR,
  FIELDS_PER_SLOT,
  KERNEL_TIME,
  LENGTH,
  MAX_PAYLOAD_BYTES,
  type PacketMemory,
  SOCKET,
  TIMES_PER_SLOT,
} from './packet-memory.ts';
import { LastPeer, type SocketAddress } from './socket-address.ts';

interface OpenSocket {
  readonly udp: Socket;
  readonly destination: LastPeer;
}

export class PortableSockets implements Sockets {
  readonly wakeEarlyNs = EVENT_LOOP_WAKE_EARLY_NS;
  readonly #memory: PacketMemory;
  readonly #pacer: Pacer;
  readonly #sockets = new Map<number, OpenSocket>();

  constructor(memory: PacketMemory, pacer: Pacer) {
    this.#memory = memory;
    this.#pacer = pacer;
  }

  open(socket: number, local: SocketAddress, done: Parameters<Sockets['open']>[2]): void {
    const family = isIPv6(local.address) ? 6 : 4;
    const udp = createSocket({
      type: `udp${family}`,
      recvBufferSize: 1 << 20,
      // Node's own look-up would put each send off until after its stamp. These are all numeric addresses.
      lookup: (address, _options, found) => found(null, address, family),
    });
    const source = new LastPeer();
    const refuse = (error: NodeJS.ErrnoException): void => {
      this.close(socket);
      done({ code: error.code ?? error.message });
    };
    this.#sockets.set(socket, { udp, destination: new LastPeer() });
    udp.on('message', (payload, peer) => this.#receive(hostNow(), socket, payload, peer, source));
    udp.once('error', refuse).bind(local.port, local.address, () => {
      // Windows reports a peer's closed port as an error on the socket, which still works.
      udp.off('error', refuse).on('error', () => {});
      done({ port: udp.address().port });
    });
  }

  close(socket: number): void {
    this.#sockets.get(socket)?.udp.close();
    this.#sockets.delete(socket);
  }

  send(slot: number): void {
    const { times, fields } = this.#memory;
    const { udp, destination } = this.#sockets.get(fields[slot * FIELDS_PER_SLOT + SOCKET]) as OpenSocket;
    const { address, port } = destination.unpack(this.#memory.peer(slot));
    const payload = this.#memory.payload(slot);
    let nowNs = hostNow();
    while (nowNs < times[slot * TIMES_PER_SLOT]) nowNs = hostNow();
    udp.send(payload, port, address);
    times[slot * TIMES_PER_SLOT] = nowNs;
    fields[slot * FIELDS_PER_SLOT + ERROR] = 0;
  }

  run(): void {
    pollEventLoop(() => {
      let sleepNs = 0;
      for (let steps = 0; steps < 4 && sleepNs === 0; steps++) sleepNs = this.#pacer.step(this);
      if (sleepNs > 0) this.#pacer.restWhileIdle(this.#sockets.size > 0);
      return sleepNs;
    });
  }

  #receive(nowNs: number, socket: number, payload: Uint8Array, peer: RemoteInfo, source: LastPeer): void {
    const slot = this.#pacer.receiveSlot();
    if (slot < 0 || payload.length > MAX_PAYLOAD_BYTES) return;
    const { times, fields } = this.#memory;
    times[slot * TIMES_PER_SLOT] = nowNs;
    times[slot * TIMES_PER_SLOT + KERNEL_TIME] = Number.NaN;
    fields[slot * FIELDS_PER_SLOT + LENGTH] = payload.length;
    this.#memory.peer(slot).set(source.pack(peer));
    this.#memory.payload(slot).set(payload);
    this.#pacer.received(slot, socket);
  }
}
