// Where Linux refuses a loop real-time priority, the process can lower its other threads instead, which anyone may do.
import { readdirSync, readFileSync } from 'node:fs';
import { getPriority, setPriority } from 'node:os';

/** The name of a thread that must be on time, and has no real-time priority to make it so. */
export const UNFAVOURED_LOOP = 'turnscope-loop';
/** A thread at this nice value gets a tenth of the share of an ordinary one. */
const YIELDING_NICE = 10;

let allowed = false;

/** Yielding cannot be undone, and children inherit it, so it is only for a process that ends with its calls. */
export function allowYielding(): void {
  allowed = process.platform === 'linux';
}

/** It acts once, if it was allowed. */
export function yieldToLoops(): void {
  if (!allowed) return;
  allowed = false;
  try {
    const threads = readdirSync('/proc/self/task');
    const others = threads.filter(
      (id) => readFileSync(`/proc/self/task/${id}/comm`, 'utf8').trim() !== UNFAVOURED_LOOP,
    );
    if (others.length === threads.length) return;
    for (const id of others.map(Number)) setPriority(id, Math.max(YIELDING_NICE, getPriority(id)));
  } catch {
    // A thread ended meanwhile. The pacing gate still guards every figure.
  }
}
