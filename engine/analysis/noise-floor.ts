import type { Envelope } from './envelope.ts';
import { dbovOfPower } from './levels.ts';
import type { Span } from './spans.ts';

const ROUGH_FLOOR_SHARE = 0.1;
const ROUGH_FLOOR_FRAMES = 200;

/** The nearest-rank percentile, by selection, since sorting would take most of an analysis. It reorders `values`. */
export function selectPercentile(values: Float64Array, percentile: number): number {
  const rank = Math.max(0, Math.ceil((percentile * values.length) / 100) - 1);
  let low = 0;
  let high = values.length - 1;
  while (low < high) {
    const pivot = values[(low + high) >> 1];
    let left = low;
    let right = high;
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (values[right] > pivot) right--;
      if (left > right) break;
      const swapped = values[left];
      values[left++] = values[right];
      values[right--] = swapped;
    }
    if (rank <= right) high = right;
    else if (rank >= left) low = left;
    else break;
  }
  return values[rank];
}

/**
 * A percentile of the last `maxFrames` 5 ms frames in some stretches, or undefined if they hold none. Frames are
 * counted back from each stretch's end, so they move with the sound and not with any grid.
 */
export function noiseFloorDbov(
  envelope: Envelope,
  spans: readonly Span[],
  percentile: number,
  maxFrames = Number.POSITIVE_INFINITY,
): number | undefined {
  const powers: number[] = [];
  for (const { from, to } of spans.toReversed()) {
    for (let end = to; end - envelope.window >= from && powers.length < maxFrames; end -= envelope.window) {
      powers.push(envelope.power(end - envelope.window, end));
    }
  }
  return powers.length > 0 ? dbovOfPower(selectPercentile(new Float64Array(powers), percentile)) : undefined;
}

/**
 * The floor of a whole stretch, speech and holes included, to a decibel. It is for telling speech from the rest.
 * What lies outside the sound is a hole too: a side that sends only while it speaks has nothing else to show for one.
 */
export function roughFloorDbov(envelope: Envelope, { from, to }: Span): number {
  const powers = envelope.roughPowers(from, to, ROUGH_FLOOR_FRAMES);
  const inside = Math.min(to, envelope.samples.length) - Math.max(from, 0);
  const share = 1 - ((1 - ROUGH_FLOOR_SHARE) * (to - from)) / inside;
  return Math.round(dbovOfPower(powers.length > 0 && share > 0 ? selectPercentile(powers, 100 * share) : 0));
}
