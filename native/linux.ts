// What the tuned UDP and TCP paths share of Linux's own calls.
import koffi from 'koffi';
import { type HostNs, hostNow } from './clock.ts';

export const libc = koffi.load('libc.so.6');
export const recvmsg = libc.func('int recvmsg(int, void *, int)');
export const setsockopt = libc.func('int setsockopt(int, int, int, void *, int)');
const clockGettime = libc.func('int clock_gettime(int, void *)');

export const SOL_SOCKET = 1;
const SO_TIMESTAMPNS = 35;
const CLOCK_REALTIME = 0;

export interface Structure {
  readonly words: Int32Array;
  readonly octets: Uint8Array;
  readonly at: bigint;
}

/** A C structure, as 32-bit words at a fixed address. */
export function structure(bytes: number): Structure {
  const octets = new Uint8Array(new ArrayBuffer(bytes));
  return { words: new Int32Array(octets.buffer), octets, at: koffi.address(octets) };
}

export function askForKernelStamps(descriptor: number): void {
  setsockopt(descriptor, SOL_SOCKET, SO_TIMESTAMPNS, Int32Array.of(1), 4);
}

const wallTime = structure(16);

/** When the kernel got what `recvmsg` has just read, or NaN. It stamps in wall time, so only the age is taken. */
export function kernelStamp(message: Structure, control: Structure): HostNs {
  clockGettime(CLOCK_REALTIME, wallTime.at);
  const nowNs = hostNow();
  const wall = wallTime.words;
  const stamp = control.words;
  const ageNs = message.words[10] > 0 ? (wall[0] - stamp[4]) * 1e9 + (wall[2] - stamp[6]) : Number.NaN;
  return (nowNs - ageNs) as HostNs;
}
