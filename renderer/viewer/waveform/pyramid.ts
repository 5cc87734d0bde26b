/** The least and greatest of some values. Before any is taken in, `low` is over `high`. */
export interface Extent {
  low: number;
  high: number;
}

export function emptyExtent(): Extent {
  return { low: Infinity, high: -Infinity };
}

interface Tier {
  readonly lows: Int16Array;
  readonly highs: Int16Array;
}

const FAN_BITS = 4;
const FAN = 1 << FAN_BITS;

function tierAbove(below: Tier): Tier {
  const lows = new Int16Array(below.lows.length >> FAN_BITS);
  const highs = new Int16Array(lows.length);
  const { lows: lowsBelow, highs: highsBelow } = below;
  for (let block = 0, index = 0; block < lows.length; block++) {
    let low = 32767;
    let high = -32768;
    for (const end = index + FAN; index < end; index++) {
      // Sign masks in place of branches, which noise makes the processor mispredict.
      const under = lowsBelow[index] - low;
      const over = high - highsBelow[index];
      low += under & (under >> 31);
      high -= over & (over >> 31);
    }
    lows[block] = low;
    highs[block] = high;
  }
  return { lows, highs };
}

/** Gives the exact extent of any stretch of values in logarithmic time, so that every zoom costs the same. */
export class Pyramid {
  readonly #tiers: Tier[];

  constructor(values: Int16Array) {
    let tier: Tier = { lows: values, highs: values };
    this.#tiers = [tier];
    while (tier.lows.length >= FAN) {
      tier = tierAbove(tier);
      this.#tiers.push(tier);
    }
  }

  /** Widens `extent` by the values from `from` up to `to`. */
  widen(extent: Extent, from: number, to: number): void {
    let start = Math.max(0, from) | 0;
    let end = Math.max(0, Math.min(to, this.#tiers[0].lows.length)) | 0;
    let low = 32767;
    let high = -32768;
    if (start >= end) return;
    for (let depth = 0; start < end; depth++) {
      const { lows, highs } = this.#tiers[depth];
      while (start < end && (start % FAN !== 0 || end % FAN !== 0)) {
        const index = start % FAN !== 0 ? start++ : --end;
        if (lows[index] < low) low = lows[index];
        if (highs[index] > high) high = highs[index];
      }
      start >>= FAN_BITS;
      end >>= FAN_BITS;
    }
    extent.low = Math.min(extent.low, low);
    extent.high = Math.max(extent.high, high);
  }
}
