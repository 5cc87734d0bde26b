import type { CallRecorder } from '../lines/line.ts';
import type { RunClock } from '../run-clock.ts';
import { NS_PER_MS } from '../time.ts';

const READ_EVERY_MS = 1000;
/** Well over what slewing and the wall clock's resolution explain in a second. */
const STEP_MS = 20;

/**
 * Records wall time at the start and end of a call, which gives its rate, and at each step between. It serves only to
 * line a call up with an agent's own logs. Returns the function that ends it.
 */
export function logWallClock(clock: RunClock, recorder: CallRecorder): () => void {
  let lastOffsetMs: number | undefined;
  const read = (always: boolean): void => {
    const atNs = clock.now();
    const unixMs = Date.now();
    const offsetMs = unixMs - atNs / NS_PER_MS;
    const movedMs = Math.round(offsetMs - (lastOffsetMs ?? offsetMs));
    const stepMs = Math.abs(movedMs) >= STEP_MS ? movedMs : undefined;
    lastOffsetMs = offsetMs;
    if (always || stepMs) recorder.event({ type: 'wall_clock', at_ns: atNs, unix_ms: unixMs, step_ms: stepMs });
  };
  read(true);
  const timer = setInterval(read, READ_EVERY_MS, false);
  return () => {
    clearInterval(timer);
    read(true);
  };
}
