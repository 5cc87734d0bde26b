// WebSockets over streams that stamp, as a client and as a server.
import { createServer as createHttpServer, type IncomingHttpHeaders } from 'node:http';
import { createServer, isIP, type Server, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { connect as connectTls } from 'node:tls';
import { WebSocket, WebSocketServer } from 'ws';
import { StampedStream } from '../../../native/tcp/stamped-stream.ts';
import { bareHost } from '../../network/host-address.ts';
import { MAX_MESSAGE_MB } from './socket-messages.ts';

export interface Wire {
  readonly socket: WebSocket;
  readonly stream: StampedStream;
}

/** Compression would put a thread pool between a message and its stamp. */
const SOCKET_OPTIONS = { perMessageDeflate: false, maxPayload: MAX_MESSAGE_MB * 2 ** 20 };
const HANDSHAKE_S = 10;

export function connectWire(url: URL, headers: Record<string, string>): Wire {
  const [host, secure] = [bareHost(url.hostname), url.protocol === 'wss:'];
  const stream = StampedStream.connect(host, Number(url.port || (secure ? 443 : 80)));
  // HTTP takes any stream, though its types ask for a socket.
  const createConnection = (): Socket =>
    secure
      ? connectTls({ socket: stream, host, servername: isIP(host) ? undefined : host })
      : (stream as Duplex as Socket);
  const socket = new WebSocket(url, { ...SOCKET_OPTIONS, headers, createConnection });
  const giveUp = (): void => void stream.destroy(new Error(`no answer in ${HANDSHAKE_S} s`));
  const timer = setTimeout(giveUp, HANDSHAKE_S * 1000);
  for (const event of ['open', 'close']) socket.once(event, () => clearTimeout(timer));
  return { socket, stream };
}

export function serveWires(accepted: (wire: Wire, headers: IncomingHttpHeaders) => void): Server {
  const http = createHttpServer((_, response) => response.writeHead(426).end('This address takes WebSockets.\n'));
  const sockets = new WebSocketServer({ ...SOCKET_OPTIONS, noServer: true });
  http.on('upgrade', (request, stream: StampedStream, head) => {
    sockets.handleUpgrade(request, stream, head, (socket) => accepted({ socket, stream }, request.headers));
  });
  return createServer({ pauseOnConnect: true }, (socket) => http.emit('connection', StampedStream.accept(socket)));
}
