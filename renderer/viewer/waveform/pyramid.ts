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

function takeIn(into: Extents, column: number, { lows, highs }: Extents, from: number, to: number): void {
  let low = into.lows[column];
  let high = into.highs[column];
  for (let at = from; at < to; at++) {
    // Sign masks in place of branches, which noise makes the processor mispredict.
    const under = lows[at] - low;
    const over = high - highs[at];
    low += under & (under >> 31);
    high -= over & (over >> 31);
  }
  into.lows[column] = low;
  into.highs[column] = high;
}

function tierAbove(below: Extents): Extents {
  const count = below.lows.length >> FAN_BITS;
  const tier = emptyExtents(count);
  for (let block = 0; block < count; block++) takeIn(tier, block, below, block << FAN_BITS, (block + 1) << FAN_BITS);
  return tier;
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
    for (let depth = 0; start < end; depth++) {
      // The ragged ends come from this tier, and the whole blocks between them from the next.
      const wholeStart = Math.min(end, (start + FAN - 1) & -FAN);
      const wholeEnd = Math.max(wholeStart, end & -FAN);
      takeIn(into, column, this.#tiers[depth], start, wholeStart);
      takeIn(into, column, this.#tiers[depth], wholeEnd, end);
      start = wholeStart >> FAN_BITS;
      end = wholeEnd >> FAN_BITS;
    }
  }
}
