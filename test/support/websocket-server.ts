import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';

/** Runs `body` with the address of a WebSocket server on loopback. With a certificate and its key, that has TLS. */
export async function withServer<Result>(
  serve: (socket: WebSocket, request: IncomingMessage) => void,
  body: (url: string) => Promise<Result>,
  certificateFile?: string,
): Promise<Result> {
  const pem = certificateFile && readFileSync(certificateFile);
  const server = (pem ? createTlsServer({ cert: pem, key: pem }) : createServer()).listen(0, '127.0.0.1');
  new WebSocketServer({ server }).on('connection', serve);
  await once(server, 'listening');
  try {
    return await body(`${pem ? 'wss' : 'ws'}://127.0.0.1:${(server.address() as AddressInfo).port}`);
  } finally {
    server.close();
  }
}
