/** For each of some columns, its least and greatest value. Where a column has none, its low is over its high. */
export interface Extents {
  readonly lows: Int16Array;
  readonly highs: Int16Array;
}

const LEAST = -32768;
const MOST = 32767;
const FAN_BITS = 4;
const FAN = 1 << FAN_BITS;

export function emptyExtents(count: number): Extents {
  return { lows: new Int16Array(count).fill(MOST), highs: new Int16Array(count).fill(LEAST) };
}

/** The largest block of the pyramid that holds at most so many values. */
export function grainUnder(count: number): number {
  return FAN ** Math.max(0, Math.floor(Math.log2(count) / FAN_BITS));
}

/** Every sample of a call passes through here as it opens. Four at a step takes half the time of one. */
function measureBlock(values: Int16Array, block: number, into: Extents): void {
  let at = block << FAN_BITS;
  let low = values[at];
  let high = low;
  for (const end = at + FAN; at < end; at += 4) {
    const a = values[at];
    const b = values[at + 1];
    const c = values[at + 2];
    const d = values[at + 3];
    low = Math.min(low, a, b, c, d);
    high = Math.max(high, a, b, c, d);
  }
  into.lows[block] = low;
  into.highs[block] = high;
}

function blocksOf(values: Int16Array): Extents {
  const count = values.length >> FAN_BITS;
  const blocks = { lows: new Int16Array(count), highs: new Int16Array(count) };
  for (let block = 0; block < count; block++) measureBlock(values, block, blocks);
  return blocks;
}

function tierAbove({ lows, highs }: Extents): Extents {
  return lows === highs ? blocksOf(lows) : { lows: blocksOf(lows).lows, highs: blocksOf(highs).highs };
}

/** Gives the exact extent of any stretch of values in logarithmic time, so that every zoom costs the same. */
export class Pyramid {
  readonly values: Int16Array;
  readonly #tiers: Extents[];

  constructor(values: Int16Array) {
    let tier: Extents = { lows: values, highs: values };
    this.values = values;
    this.#tiers = [tier];
    while (tier.lows.length >= FAN) {
      tier = tierAbove(tier);
      this.#tiers.push(tier);
    }
  }

  /** Widens one column by the values from `from` up to `to`, both rounded outward to whole blocks of `grain`. */
  widen(into: Extents, column: number, from: number, to: number, grain = 1): void {
    let start = Math.max(0, from) & -grain;
    let end = Math.max(0, Math.min((to + grain - 1) & -grain, this.values.length)) | 0;
    let low = into.lows[column];
    let high = into.highs[column];
    for (let depth = 0; start < end; depth++, start >>= FAN_BITS, end >>= FAN_BITS) {
      // The ragged ends come from this tier, and the whole blocks between them from the next.
      const { lows, highs } = this.#tiers[depth];
      for (; start < end && start & (FAN - 1); start++) {
        low = Math.min(low, lows[start]);
        high = Math.max(high, highs[start]);
      }
      for (; start < end && end & (FAN - 1); end--) {
        low = Math.min(low, lows[end - 1]);
        high = Math.max(high, highs[end - 1]);
      }
    }
    into.lows[column] = low;
    into.highs[column] = high;
  }

  /** The greatest of the values from `from` up to `to`. */
  most(from: number, to: number): number {
    const extent = emptyExtents(1);
    this.widen(extent, 0, from, to);
    return extent.highs[0];
  }
}
