/** Node's timers count whole milliseconds, and may end a little late on top of that. */
export const EVENT_LOOP_WAKE_EARLY_NS = 500_000;

/**
 * Calls `step` for as long as the thread lives, letting the event loop take in packets between calls. `step` says how
 * many nanoseconds it can sleep. What a timer cannot sleep without overshooting is spent polling.
 */
export function pollEventLoop(step: () => number): void {
  const turn = (): void => {
    const sleepMs = Math.floor(step() / 1e6);
    if (sleepMs >= 1) setTimeout(turn, sleepMs);
    else setImmediate(turn);
  };
  turn();
}
