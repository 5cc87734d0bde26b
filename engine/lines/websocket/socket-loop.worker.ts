// The thread that holds every WebSocket. It only paces, sends, receives and stamps: no protocol, no disk.
import type { AddressInfo, Socket } from 'node:net';
import { type MessagePort, parentPort } from 'node:worker_threads';
import { WebSocket, WebSocketServer } from 'ws';
import { type HostNs, hostNow } from '../../../native/clock.ts';
import { ArrivalForecast } from '../../../native/media/arrival-forecast.ts';
import { EVENT_LOOP_WAKE_EARLY_NS } from '../../../native/poll-event-loop.ts';
import { favourThisThread } from '../../../native/priority.ts';
import { MAX_MESSAGE_MB, type SocketCommand, type SocketEvent } from './socket-messages.ts';

type Send = Extract<SocketCommand, { type: 'send' }>;

interface Connection {
  readonly socket: WebSocket;
  readonly forecast: ArrivalForecast;
  queue: (Send & { dueNs: HostNs })[];
  readNs: HostNs;
  attentive: boolean;
}

/** Compression would put a thread pool between a stamp and the wire. */
const SOCKET_OPTIONS = { perMessageDeflate: false, maxPayload: MAX_MESSAGE_MB * 2 ** 20 };
const HANDSHAKE_MS = 10_000;
const GOODBYE_MS = 1000;
/** Past this, the far end has stopped reading, and a send stamp no longer says when audio left. */
const MOST_UNSENT_BYTES = 64 * 1024;
/** A quiet socket is no longer polled for. */
const FORECAST_FOR_NS = 200e6;

const port = parentPort as MessagePort;
const connections = new Map<number, Connection>();
const servers = new Map<number, WebSocketServer>();
/** Sockets that this thread accepts count down, so that they cannot meet the ids that it is given. */
let acceptedId = 0;
let outbox: SocketEvent[] = [];
let timer: NodeJS.Timeout | undefined;
let polling = false;

function tell(event: SocketEvent): void {
  outbox.push(event);
  poll();
}

function adopt(id: number, socket: WebSocket): Connection {
  const connection: Connection = {
    socket,
    forecast: new ArrivalForecast(),
    queue: [],
    readNs: hostNow(),
    attentive: false,
  };
  let fault: (Error & { code?: string }) | undefined;
  connections.set(id, connection);
  socket.on('message', (data: Buffer, isBinary) => {
    tell({ type: 'received', id, message: isBinary ? new Uint8Array(data) : data.toString(), atNs: connection.readNs });
  });
  socket.on('error', (error) => {
    fault ??= error;
  });
  socket.on('close', (code, said) => {
    connections.delete(id);
    const orderly = !fault && [1000, 1001, 1005].includes(code);
    const reason = fault?.message ?? `code ${code}${said.length > 0 ? `, ${said}` : ''}`;
    tell({ type: 'closed', id, reason, fault: orderly ? undefined : (fault?.code ?? 'CLOSED') });
  });
  return connection;
}

/** A message is stamped with the read that brought its last byte, before any of it is parsed. */
function stampReads(connection: Connection, stream: Socket): void {
  stream.prependListener('data', () => {
    connection.readNs = hostNow();
    connection.forecast.arrived(connection.readNs);
  });
}

function connect(id: number, url: string, headers: Record<string, string>): void {
  const socket = new WebSocket(url, { ...SOCKET_OPTIONS, headers, handshakeTimeout: HANDSHAKE_MS });
  const connection = adopt(id, socket);
  socket.once('upgrade', ({ socket: stream }) => {
    socket.once('open', () => {
      stampReads(connection, stream);
      tell({ type: 'open', id, local: { address: stream.localAddress ?? '', port: stream.localPort ?? 0 } });
    });
  });
}

function listen(id: number, host: string, portNumber: number): void {
  const server = new WebSocketServer({ ...SOCKET_OPTIONS, host, port: portNumber });
  servers.set(id, server);
  server.on('listening', () => tell({ type: 'listening', id, port: (server.address() as AddressInfo).port }));
  server.on('error', ({ message, code = 'FAILED' }: NodeJS.ErrnoException) => {
    tell({ type: 'closed', id, reason: message, fault: code });
  });
  server.on('connection', (socket, { socket: stream, headers }) => {
    stampReads(adopt(--acceptedId, socket), stream);
    const beta = /realtime[=-]v1/.test(`${headers['openai-beta']} ${headers['sec-websocket-protocol']}`);
    tell({ type: 'accepted', id, socket: acceptedId, beta, callerPort: stream.remotePort });
  });
}

function send({ socket }: Connection, { id, message, dueNs, tag }: Send): void {
  if (socket.readyState !== WebSocket.OPEN) return;
  if (socket.bufferedAmount > MOST_UNSENT_BYTES) {
    socket.emit('error', Object.assign(new Error('the far end stopped reading'), { code: 'STALLED' }));
    socket.terminate();
    return;
  }
  const atNs = hostNow();
  socket.send(message);
  tell({ type: 'sent', id, message, atNs, dueNs, tag });
}

/** Sends what is due, and says when the thread must next be awake. */
function serve(connection: Connection): number {
  const { queue, forecast, readNs, attentive } = connection;
  while (queue.length > 0 && queue[0].dueNs <= hostNow()) send(connection, queue.splice(0, 1)[0]);
  const nowNs = hostNow();
  forecast.skipOverdue(nowNs);
  const arrivalNs = attentive && nowNs - readNs < FORECAST_FOR_NS ? forecast.wakeNs : Number.POSITIVE_INFINITY;
  return Math.min(queue[0]?.dueNs ?? Number.POSITIVE_INFINITY, arrivalNs);
}

function turn(): void {
  let wakeNs = Number.POSITIVE_INFINITY;
  for (const connection of connections.values()) wakeNs = Math.min(wakeNs, serve(connection));
  if (outbox.length > 0) {
    port.postMessage(outbox);
    outbox = [];
  }
  polling = false;
  const sleepMs = Math.floor((wakeNs - hostNow() - EVENT_LOOP_WAKE_EARLY_NS) / 1e6);
  if (sleepMs < 1) poll();
  else if (Number.isFinite(sleepMs)) timer = setTimeout(poll, sleepMs);
}

function poll(): void {
  if (polling) return;
  polling = true;
  clearTimeout(timer);
  setImmediate(turn);
}

function obey(command: SocketCommand, connection: Connection): void {
  if (command.type === 'send') {
    const { dueNs } = command;
    if (dueNs === undefined) send(connection, command);
    else
      connection.queue.splice(connection.queue.findLastIndex((each) => each.dueNs <= dueNs) + 1, 0, {
        ...command,
        dueNs,
      });
  } else if (command.type === 'attend') {
    connection.attentive = command.attentive;
  } else {
    connection.queue = [];
    if (command.type !== 'close') return;
    connection.socket.close(1000);
    setTimeout(() => connection.socket.terminate(), GOODBYE_MS).unref();
  }
}

tell({ type: 'ready', id: 0, realtime: favourThisThread() });
port.on('message', (command: SocketCommand) => {
  const connection = connections.get(command.id);
  if (command.type === 'connect') connect(command.id, command.url, command.headers);
  else if (command.type === 'listen') listen(command.id, command.host, command.port);
  else if (connection) obey(command, connection);
  else if (command.type === 'close') servers.get(command.id)?.close();
  poll();
});
