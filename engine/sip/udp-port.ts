import { createSocket, type Socket } from 'node:dgram';
import { once } from 'node:events';
import type { Endpoint } from '../lines/line.ts';
import { isWildcard, localAddressToward } from '../network/host-address.ts';
import type { Flow, FlowEvents } from './flow.ts';

export interface UdpPort {
  readonly local: Endpoint;
  toward(remote: Endpoint): Flow;
}

/** A burst of some hundred INVITEs fits. */
const RECEIVE_BUFFER_BYTES = 1 << 20;

function udpSocketFor(address: string): Socket {
  return createSocket(address.includes(':') ? { type: 'udp6', ipv6Only: true } : { type: 'udp4' });
}

/** It is never connected, because a peer may answer, or hang up, from another address than the one called. */
export async function openUdpPort(bind: Endpoint, events: FlowEvents, closing: AbortSignal): Promise<UdpPort> {
  const socket = udpSocketFor(bind.address);
  await once(socket.bind(bind.port, bind.address), 'listening').catch((error) => {
    socket.close();
    throw error;
  });
  socket.setRecvBufferSize(RECEIVE_BUFFER_BYTES);
  if (closing.aborted) socket.close();
  closing.throwIfAborted();
  closing.addEventListener('abort', () => socket.close());
  const local = { address: bind.address, port: socket.address().port };
  const flowTo = (remote: Endpoint, address: string): Flow => ({
    transport: 'udp',
    local: { address, port: local.port },
    remote,
    send: (text) => void (closing.aborted || remote.port === 0 || socket.send(text, remote.port, remote.address)),
    toward: (other) => flowTo(other, address),
  });
  // A datagram that could not be sent is as good as lost, which the transaction's timers deal with.
  socket.on('error', () => {});
  socket.on('message', async (bytes, { address, port }) => {
    const remote = { address, port };
    const own = isWildcard(local.address) ? await localAddressToward(remote).catch(() => undefined) : local.address;
    if (own && !closing.aborted) events.message(bytes, flowTo(remote, own));
  });
  return { local, toward: (remote) => flowTo(remote, local.address) };
}

/** Sends one datagram along a flow's way, and gives the error if ICMP refuses it in time. Only a connected socket hears that. */
export async function refusalOf(
  { local, remote }: Flow,
  datagram: string,
  signal: AbortSignal,
): Promise<Error | undefined> {
  const socket = udpSocketFor(remote.address).unref();
  try {
    socket.bind(0, local.address).connect(remote.port, remote.address);
    await once(socket, 'connect');
    socket.send(datagram);
    return (await once(socket, 'error', { signal }))[0];
  } catch {
    return undefined;
  } finally {
    socket.close();
  }
}
