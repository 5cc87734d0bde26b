// The thread that holds every WebSocket. It only paces, sends, receives and stamps: no protocol, no disk.
import type { AddressInfo, Server } from 'node:net';
import { type MessagePort, parentPort } from 'node:worker_threads';
import { WebSocket } from 'ws';
import { type HostNs, hostNow } from '../../../native/clock.ts';
import { EVENT_LOOP_WAKE_EARLY_NS } from '../../../native/poll-event-loop.ts';
import { favourThisThread } from '../../../native/priority.ts';
import { HAS_KERNEL_STAMPS } from '../../../native/tcp/stamped-stream.ts';
import type { SocketCommand, SocketEvent } from './socket-messages.ts';
import { connectWire, serveWires, type Wire } from './wire.ts';

type Send = Extract<SocketCommand, { type: 'send' }>;

interface Connection extends Wire {
  queue: (Send & { dueNs: HostNs })[];
}

const GOODBYE_MS = 1000;
/** Past this, the far end has stopped reading, and a send stamp no longer says when audio left. */
const MOST_UNSENT_BYTES = 64 * 1024;
/** A message that must leave exactly on time is framed this long before. */
const FRAMING_NS = 600_000;
/** Timers count whole milliseconds. Naps this short fill the rest, and let reads in between. */
const NAP_NS = 300_000;

const port = parentPort as MessagePort;
const connections = new Map<number, Connection>();
const servers = new Map<number, Server>();
const neverWoken = new Int32Array(new SharedArrayBuffer(4));
/** Sockets that this thread accepts count down, so that they cannot meet the ids that it is given. */
let acceptedId = 0;
let outbox: SocketEvent[] = [];
let timer: NodeJS.Timeout | undefined;
let polling = false;

function tell(event: SocketEvent): void {
  outbox.push(event);
  poll();
}

function adopt(id: number, { socket, stream }: Wire): void {
  let fault: (Error & { code?: string }) | undefined;
  connections.set(id, { socket, stream, queue: [] });
  socket.on('message', (data: Buffer, isBinary) => {
    const { arrivedNs: atNs, readNs } = stream;
    tell({ type: 'received', id, message: isBinary ? new Uint8Array(data) : data.toString(), atNs, readNs });
  });
  socket.on('error', (error) => {
    fault ??= error;
  });
  socket.on('close', (code, said) => {
    connections.delete(id);
    stream.destroy();
    const orderly = !fault && [1000, 1001, 1005].includes(code);
    const reason = fault?.message ?? `code ${code}${said.length > 0 ? `, ${said}` : ''}`;
    tell({ type: 'closed', id, reason, fault: orderly ? undefined : (fault?.code ?? 'CLOSED') });
  });
}

function connect(id: number, url: string, headers: Record<string, string>): void {
  const wire = connectWire(new URL(url), headers);
  adopt(id, wire);
  wire.socket.once('open', () => {
    const { localAddress: address = '', localPort = 0 } = wire.stream.socket;
    tell({ type: 'open', id, local: { address, port: localPort } });
  });
}

function listen(id: number, host: string, portNumber: number): void {
  const server = serveWires((wire, headers) => {
    adopt(--acceptedId, wire);
    const beta = /realtime[=-]v1/.test(`${headers['openai-beta']} ${headers['sec-websocket-protocol']}`);
    tell({ type: 'accepted', id, socket: acceptedId, beta, callerPort: wire.stream.socket.remotePort });
  });
  servers.set(id, server);
  server.on('error', ({ message, code = 'FAILED' }: NodeJS.ErrnoException) => {
    tell({ type: 'closed', id, reason: message, fault: code });
  });
  server.listen(portNumber, host, () => tell({ type: 'listening', id, port: (server.address() as AddressInfo).port }));
}

function send({ socket, stream }: Connection, { id, message, dueNs, tag }: Send): void {
  if (socket.readyState !== WebSocket.OPEN) return;
  if (stream.socket.writableLength > MOST_UNSENT_BYTES) {
    socket.emit('error', Object.assign(new Error('the far end stopped reading'), { code: 'STALLED' }));
    socket.terminate();
    return;
  }
  const earlierNs = stream.writtenNs;
  const sent = (): void => tell({ type: 'sent', id, message, atNs: stream.writtenNs, dueNs, tag });
  stream.holdUntilNs = dueNs ?? 0;
  // TLS keeps a message back while it is busy with the one before.
  socket.send(message, (error) => !error && !leftAtOnce && sent());
  const leftAtOnce = stream.writtenNs !== earlierNs;
  if (leftAtOnce) sent();
}

function startNs({ queue: [next] }: Connection): number {
  return next ? next.dueNs - (next.exact ? FRAMING_NS : 0) : Number.POSITIVE_INFINITY;
}

function turn(): void {
  let wakeNs = Number.POSITIVE_INFINITY;
  for (const connection of connections.values()) {
    while (startNs(connection) <= hostNow()) send(connection, connection.queue.splice(0, 1)[0]);
    wakeNs = Math.min(wakeNs, startNs(connection));
  }
  if (outbox.length > 0) {
    port.postMessage(outbox);
    outbox = [];
  }
  polling = false;
  const leftNs = wakeNs - hostNow();
  const sleepMs = Math.floor((leftNs - EVENT_LOOP_WAKE_EARLY_NS) / 1e6);
  if (sleepMs >= 1) {
    if (Number.isFinite(sleepMs)) timer = setTimeout(poll, sleepMs);
    return;
  }
  if (HAS_KERNEL_STAMPS && leftNs > 0) Atomics.wait(neverWoken, 0, 0, Math.min(leftNs, NAP_NS) / 1e6);
  poll();
}

function poll(): void {
  if (polling) return;
  polling = true;
  clearTimeout(timer);
  setImmediate(turn);
}

function obey(command: SocketCommand, connection: Connection): void {
  const { queue, socket } = connection;
  if (command.type === 'send') {
    const { dueNs } = command;
    if (dueNs === undefined) send(connection, command);
    else queue.splice(queue.findLastIndex((each) => each.dueNs <= dueNs) + 1, 0, { ...command, dueNs });
    return;
  }
  connection.queue = [];
  if (command.type !== 'close') return;
  socket.close(1000);
  setTimeout(() => socket.terminate(), GOODBYE_MS).unref();
}

tell({ type: 'ready', id: 0, mode: { realtime: favourThisThread(), kernelStamps: HAS_KERNEL_STAMPS } });
port.on('message', (command: SocketCommand) => {
  const connection = connections.get(command.id);
  if (command.type === 'connect') connect(command.id, command.url, command.headers);
  else if (command.type === 'listen') listen(command.id, command.host, command.port);
  else if (connection) obey(command, connection);
  else if (command.type === 'close') servers.get(command.id)?.close();
  poll();
});
