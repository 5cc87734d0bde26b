// Reads TCP with the kernel's stamps. Node has no way to ask for them, so it is left one byte of each read, as a bell.
import { type OnReadOpts, Socket } from 'node:net';
import { type HostNs, hostNow } from '../clock.ts';
import { askForKernelStamps, kernelStamp, libc, recvmsg, structure } from '../linux.ts';

const fcntl = libc.func('int fcntl(int, int, int)');
const getsockopt = libc.func('int getsockopt(int, int, int, void *, void *)');
const F_DUPFD_CLOEXEC = 1030;
const IPPROTO_TCP = 6;
const TCP_INFO = 11;
/** tcpi_rcv_ooopack, in struct tcp_info from Linux 5.4. */
const OUT_OF_ORDER_WORD = 56;
/** A read this soon after the kernel's stamp needs no explaining. */
const PROMPT_NS = 1e6;
/** The kernel stamps in wall time, so a longer lag may be a step of that clock. */
const CREDIBLE_LAG_NS = 40e6;

const bytes = structure(256 * 1024);
const control = structure(32);
/** A msghdr, and after it its one iovec, which would be collected if it stood alone. */
const message = structure(56 + 16);
const members = new BigUint64Array(message.words.buffer);
members.set([0n, 0n, message.at + 56n, 1n, control.at]);
members.set([bytes.at + 1n, BigInt(bytes.octets.length - 1)], 7);

export type Arrived = (data: Buffer, arrivedNs: HostNs, readNs: HostNs) => void;

function descriptorOf(socket: Socket): number {
  return (socket as unknown as { _handle: { fd: number } })._handle.fd;
}

function cameInOrder(descriptor: number): boolean {
  const info = new Int32Array(OUT_OF_ORDER_WORD + 1).fill(-1);
  getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, info, Int32Array.of(info.byteLength));
  return info[OUT_OF_ORDER_WORD] === 0;
}

/** Bytes that waited for a lost segment before them have a stamp from before they could be read. */
function arrival(descriptor: number, readNs: HostNs): HostNs {
  const kernelNs = kernelStamp(message, control);
  const lagNs = readNs - kernelNs;
  const credible = lagNs >= 0 && (lagNs <= PROMPT_NS || (lagNs <= CREDIBLE_LAG_NS && cameInOrder(descriptor)));
  return credible ? kernelNs : readNs;
}

/** `open` makes the socket, with the option that it is given. */
export function readWithKernelStamps(open: (onread: OnReadOpts) => Socket, arrived: Arrived): Socket {
  const callback = (): boolean => {
    message.words[10] = control.octets.length;
    const length: number = recvmsg(descriptorOf(socket), message.at, 0);
    const readNs = hostNow();
    const arrivedNs = length > 0 ? arrival(descriptorOf(socket), readNs) : readNs;
    arrived(Buffer.from(bytes.octets.subarray(0, 1 + Math.max(0, length))), arrivedNs, readNs);
    return true;
  };
  const socket = open({ buffer: bytes.octets.subarray(0, 1), callback });
  const ask = (): void => askForKernelStamps(descriptorOf(socket));
  if (socket.connecting) socket.once('connect', ask);
  else ask();
  return socket;
}

/** A server's sockets cannot be given `onread`, so this makes another on the same connection. */
export function reopened(accepted: Socket, onread: OnReadOpts): Socket {
  const options = { fd: fcntl(descriptorOf(accepted), F_DUPFD_CLOEXEC, 0), readable: true, writable: true, onread };
  accepted.destroy();
  return new Socket(options);
}
