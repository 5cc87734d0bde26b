import { getPriority } from 'node:os';
import koffi from 'koffi';
import { UNFAVOURED_LOOP } from './yielding.ts';

const SCHED_OTHER = 0;
const SCHED_FIFO = 1;
const SCHED_RESET_ON_FORK = 0x4000_0000;
/** Above all ordinary work, and below the kernel's interrupt threads and audio servers. */
const FIFO_PRIORITY = 10;
const PR_SET_NAME = 15;
const PR_SET_TIMERSLACK = 29;
const SYS_SCHED_SETATTR = process.arch === 'x64' ? 314 : 274;
const SHORT_SLICE_NS = 500_000;
const QOS_CLASS_USER_INTERACTIVE = 0x21;
const THREAD_PRIORITY_TIME_CRITICAL = 15;

const wantsRealtime = (): boolean => process.env.TURNSCOPE_REALTIME !== '0';

/** For the calling thread, on Linux. It says whether it was allowed. */
function setScheduler(policy: number, priority: number): boolean {
  const set = koffi.load('libc.so.6').func('int sched_setscheduler(int, int, void *)');
  return set(0, policy, Int32Array.of(priority)) === 0;
}

function onLinux(realtime: boolean): boolean {
  const libc = koffi.load('libc.so.6');
  libc.func('int prctl(int, long, long, long, long)')(PR_SET_TIMERSLACK, 1, 0, 0, 0);
  if (realtime && setScheduler(SCHED_FIFO | SCHED_RESET_ON_FORK, FIFO_PRIORITY)) return true;
  libc.func('int prctl(int, const char *)')(PR_SET_NAME, UNFAVOURED_LOOP);
  // From Linux 6.12, any thread that asks for a short slice is run ahead of others when it wakes.
  const attributes = new Int32Array(12);
  attributes[0] = attributes.byteLength;
  attributes[4] = getPriority();
  attributes[6] = SHORT_SLICE_NS;
  libc.func('long syscall(long, long, void *, long)')(SYS_SCHED_SETATTR, 0, attributes, 0);
  return false;
}

function onMacOs(): false {
  koffi.load('libSystem.B.dylib').func('int pthread_set_qos_class_self_np(int, int)')(QOS_CLASS_USER_INTERACTIVE, 0);
  return false;
}

function onWindows(realtime: boolean): boolean {
  // Timers otherwise tick every 15.6 ms.
  koffi.load('winmm.dll').func('unsigned __stdcall timeBeginPeriod(unsigned)')(1);
  const kernel = koffi.load('kernel32.dll');
  const thread = kernel.func('void * __stdcall GetCurrentThread()')();
  const setPriority = kernel.func('int __stdcall SetThreadPriority(void *, int)');
  return realtime && setPriority(thread, THREAD_PRIORITY_TIME_CRITICAL) !== 0;
}

/**
 * Asks the system to wake this thread on time, and says whether it got real-time priority.
 * TURNSCOPE_REALTIME=0 keeps it from asking for that.
 */
export function favourThisThread(): boolean {
  const realtime = wantsRealtime();
  if (process.platform === 'win32') return onWindows(realtime);
  if (process.platform === 'darwin') return onMacOs();
  return process.platform === 'linux' && onLinux(realtime);
}

/** The threads that `start` makes get real-time priority, where allowed. Other systems' audio drivers see to their own. */
export function favourThreadsOf(start: () => void): void {
  const raised = process.platform === 'linux' && wantsRealtime() && setScheduler(SCHED_FIFO, FIFO_PRIORITY);
  try {
    start();
  } finally {
    if (raised) setScheduler(SCHED_OTHER, 0);
  }
}
