// A sound's loudness over time. It is the same at any sample rate and in any codec, so it can tell two copies alike.
import { levelDbov } from '../../analysis/levels.ts';
import type { Span } from '../../analysis/spans.ts';
import type { Audio } from '../../audio/audio.ts';

const STEP_MS = 5;
const WINDOW_STEPS = 4;
/** Below this, lines differ by their noise alone. */
const FLOOR_DBOV = -55;

export function outlineOf({ samples, sampleRateHz }: Audio, { from, to }: Span): Float32Array {
  const step = (STEP_MS * sampleRateHz) / 1000;
  return Float32Array.from({ length: Math.ceil((to - from) / step) }, (_, index) => {
    const [start, end] = [index, index + WINDOW_STEPS].map((steps) => Math.min(to, from + Math.round(steps * step)));
    return Math.max(FLOOR_DBOV, levelDbov(samples, start, end));
  });
}

/** Pearson's correlation over the length of the shorter, with `other` read from a step on and at a pace. */
export function likeness(one: Float32Array, other: Float32Array, from = 0, pace = 1): number {
  const count = Math.min(one.length, Math.floor((other.length - from) / pace));
  let [sumA, sumB, sumAA, sumBB, sumAB] = [0, 0, 0, 0, 0];
  for (let index = 0; index < count; index++) {
    const [a, b] = [one[index], other[from + Math.floor(index * pace)]];
    sumA += a;
    sumB += b;
    sumAA += a * a;
    sumBB += b * b;
    sumAB += a * b;
  }
  return (count * sumAB - sumA * sumB) / Math.sqrt((count * sumAA - sumA ** 2) * (count * sumBB - sumB ** 2)) || 0;
}
