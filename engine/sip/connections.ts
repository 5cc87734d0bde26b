// Flows over TCP, TLS and WebSocket (RFC 7118).
import { once } from 'node:events';
import net from 'node:net';
import tls from 'node:tls';
import type { Endpoint } from '../lines/line.ts';
import { hostAndPort, numericAddress } from '../network/host-address.ts';
import { dropped, type Flow, type FlowEvents, type TlsIdentity, unreachable } from './flow.ts';
import { MAX_MESSAGE_BYTES, SipFramer } from './framer.ts';
import type { Hop } from './locate.ts';
import { isEncrypted, type Transport } from './uri.ts';

const CONNECT_TIMEOUT_MS = 8000;
const KEEP_ALIVE_MS = 25_000;
const MAX_CONNECTIONS = 2000;

export interface ConnectionSetting {
  readonly events: FlowEvents;
  readonly identity: TlsIdentity;
  readonly closing: AbortSignal;
}

function flowOver(
  socket: net.Socket,
  transport: Transport,
  send: Flow['send'],
  { events, closing }: ConnectionSetting,
): Flow {
  const flow: Flow = {
    transport,
    local: { address: socket.localAddress ?? '', port: socket.localPort ?? 0 },
    remote: { address: socket.remoteAddress ?? '', port: socket.remotePort ?? 0 },
    send,
  };
  const close = (): void => socket.unref().destroySoon();
  closing.addEventListener('abort', close);
  socket.setNoDelay().setKeepAlive(true, KEEP_ALIVE_MS);
  // A close follows every error.
  socket.on('error', () => {});
  socket.on('close', () => {
    closing.removeEventListener('abort', close);
    flow.lost = dropped(flow, socket.bytesRead > 0);
    if (!closing.aborted) events.dropped(flow, flow.lost);
  });
  if (closing.aborted) close();
  return flow;
}

function streamFlow(socket: net.Socket, transport: Transport, setting: ConnectionSetting): Flow {
  const flow = flowOver(socket, transport, (text) => void socket.write(text), setting);
  const framer = new SipFramer();
  socket.on('data', (bytes: Buffer) => {
    for (const message of framer.push(bytes)) setting.events.message(message, flow);
    if (framer.broken) socket.destroy();
  });
  return flow;
}

async function webSocketFlow(socket: net.Socket, hop: Hop, setting: ConnectionSetting): Promise<Flow> {
  const { WebSocket } = await import('ws');
  const peer = new WebSocket(
    `${hop.transport}://${hostAndPort({ address: hop.host, port: hop.port })}${hop.path}`,
    'sip',
    {
      createConnection: () => socket,
      maxPayload: MAX_MESSAGE_BYTES,
    },
  );
  await once(
    peer.on('error', () => socket.destroy()),
    'open',
  );
  const flow = flowOver(socket, hop.transport, (text) => peer.send(text), setting);
  peer.on('message', (bytes) => setting.events.message(bytes as Buffer, flow));
  return flow;
}

function socketTo({ address, port, host, transport }: Hop, { ca, certificate }: TlsIdentity): net.Socket {
  if (!isEncrypted(transport)) return net.connect(port, address);
  return tls.connect({
    host: address,
    port,
    servername: numericAddress(host) ? undefined : host,
    ca: ca && [...tls.rootCertificates, ca],
    cert: certificate,
    key: certificate,
  });
}

export async function connect(hop: Hop, setting: ConnectionSetting): Promise<Flow> {
  const socket = socketTo(hop, setting.identity).on('error', () => {});
  const giveUp = (): void => void socket.destroy(new Error(`no answer in ${CONNECT_TIMEOUT_MS / 1000} s`));
  const timer = setTimeout(giveUp, CONNECT_TIMEOUT_MS);
  setting.closing.addEventListener('abort', giveUp);
  try {
    await once(socket, isEncrypted(hop.transport) ? 'secureConnect' : 'connect');
    return hop.transport.startsWith('ws')
      ? await webSocketFlow(socket, hop, setting)
      : streamFlow(socket, hop.transport, setting);
  } catch (error) {
    socket.destroy();
    throw unreachable(error, hop, hop.transport);
  } finally {
    clearTimeout(timer);
    setting.closing.removeEventListener('abort', giveUp);
  }
}

/** Takes connections, and gives the address that it got. */
export async function serve(bind: Endpoint, transport: 'tcp' | 'tls', setting: ConnectionSetting): Promise<Endpoint> {
  const { certificate } = setting.identity;
  const take = (socket: net.Socket): void =>
    void (socket.remoteAddress ? streamFlow(socket, transport, setting) : socket.destroy());
  const server =
    transport === 'tls'
      ? tls.createServer({ cert: certificate, key: certificate, handshakeTimeout: CONNECT_TIMEOUT_MS }, take)
      : net.createServer(take);
  server.maxConnections = MAX_CONNECTIONS;
  await once(
    server.listen({ host: bind.address, port: bind.port, ipv6Only: true, signal: setting.closing }),
    'listening',
  );
  return { address: bind.address, port: (server.address() as net.AddressInfo).port };
}
