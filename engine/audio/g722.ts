// ITU-T G.722 at 64 kbit/s. A filter pair splits two samples into a low and a high band, which share a byte:
//
//    7 6 5 4 3 2 1 0
//   |hi |    low    |
import { type Decoder, decoderOf, type Encoder, type LoadedCodec, samplesPerByte } from './codec.ts';
import { Band, type BandTables, clamp, saturate } from './g722-band.ts';

/** Every other tap of the quadrature mirror filter. It is symmetric, so the rest are these in reverse. */
const TAPS = Int32Array.of(3, -11, 12, 32, -210, 951, 3876, -805, 362, -156, 53, -11);

/** The upper edge of each of the low band's intervals, in steps of 2^-12 (Q6). */
const LOW_EDGES = [
  35, 72, 110, 150, 190, 233, 276, 323, 370, 422, 473, 530, 587, 650, 714, 786, 858, 940, 1023, 1121, 1219, 1339, 1458,
  1612, 1765, 1980, 2195, 2557, 2919,
];
/** The output of each interval, in the same steps (QQ6). */
const LOW_LEVELS = [
  17, 54, 91, 130, 170, 211, 254, 300, 347, 396, 447, 501, 558, 618, 682, 750, 822, 899, 982, 1072, 1170, 1279, 1399,
  1535, 1689, 1873, 2088, 2376, 2738, 3101,
];
const HIGH_EDGE = 564;

function lowCode(interval: number, negative: boolean): number {
  return (negative ? (interval < 2 ? 63 : 33) : 61) - interval;
}

/** Codes 0 to 3 are never sent, and read as the smallest negative level. */
const LOW_OUTPUTS = new Int32Array(64).fill(-8 * LOW_LEVELS[0]);
for (const [interval, level] of LOW_LEVELS.entries()) {
  LOW_OUTPUTS[lowCode(interval, false)] = 8 * level;
  LOW_OUTPUTS[lowCode(interval, true)] = -8 * level;
}

/** The low band adapts on the top four bits of its code alone. */
const LOW: BandTables = {
  differences: [0, -2557, -1612, -1121, -786, -530, -323, -150, 2557, 1612, 1121, 786, 530, 323, 150, 0].map(
    (level) => 8 * level,
  ),
  logChanges: [-60, 3042, 1198, 538, 334, 172, 58, -30, 3042, 1198, 538, 334, 172, 58, -30, -60],
  largestLogStep: 18_432,
  stepShift: 8,
};
const HIGH: BandTables = {
  differences: [-926, -202, 926, 202].map((level) => 8 * level),
  logChanges: [798, -214, 798, -214],
  largestLogStep: 22_528,
  stepShift: 10,
};

/** The filter's memory of the last twelve pairs, and its two sums over them. */
class MirrorFilter {
  first = 0;
  second = 0;
  readonly #pairs = new Int32Array(2 * TAPS.length);

  push(first: number, second: number): void {
    const pairs = this.#pairs;
    let firstSum = 0;
    let secondSum = 0;
    for (let tap = TAPS.length - 1; tap >= 0; tap--) {
      const older = pairs[2 * tap];
      const olderSecond = pairs[2 * tap + 1];
      pairs[2 * tap] = first;
      pairs[2 * tap + 1] = second;
      firstSum += first * TAPS[tap];
      secondSum += second * TAPS[TAPS.length - 1 - tap];
      first = older;
      second = olderSecond;
    }
    this.first = firstSum;
    this.second = secondSum;
  }
}

/** The text's magnitude is the ones' complement. */
function magnitude(value: number): number {
  return value < 0 ? ~value : value;
}

function quantiseLow(band: Band, sample: number): number {
  const error = saturate(sample - band.estimate);
  let interval = 0;
  while (interval < LOW_EDGES.length && magnitude(error) >= (LOW_EDGES[interval] * band.step) >> 12) interval++;
  return lowCode(interval, error < 0);
}

function quantiseHigh(band: Band, sample: number): number {
  const error = saturate(sample - band.estimate);
  return (error < 0 ? 0 : 2) + (magnitude(error) < (HIGH_EDGE * band.step) >> 12 ? 1 : 0);
}

function encoder(): Encoder {
  const [low, high, filter] = [new Band(LOW), new Band(HIGH), new MirrorFilter()];
  return {
    encode(samples) {
      const payload = new Uint8Array(samples.length >> 1);
      for (let index = 0; index < payload.length; index++) {
        filter.push(samples[2 * index], samples[2 * index + 1]);
        const lowBits = quantiseLow(low, (filter.second + filter.first) >> 14);
        const highBits = quantiseHigh(high, (filter.second - filter.first) >> 14);
        low.adapt(lowBits >> 2);
        high.adapt(highBits);
        payload[index] = (highBits << 6) | lowBits;
      }
      return payload;
    },
  };
}

function decoder(): Decoder {
  const [low, high, filter] = [new Band(LOW), new Band(HIGH), new MirrorFilter()];
  return decoderOf(samplesPerByte(2), (bytes, start, end, target, at) => {
    for (let from = start, to = at; from < end; from++, to += 2) {
      const lowBits = bytes[from] & 63;
      const highBits = bytes[from] >> 6;
      const lowSample = clamp(low.estimate + ((low.step * LOW_OUTPUTS[lowBits]) >> 15), -16_384, 16_383);
      const highSample = clamp(high.estimate + ((high.step * HIGH.differences[highBits]) >> 15), -16_384, 16_383);
      low.adapt(lowBits >> 2);
      high.adapt(highBits);
      filter.push(lowSample + highSample, lowSample - highSample);
      target[to] = saturate(filter.second >> 11);
      target[to + 1] = saturate(filter.first >> 11);
    }
    return 2 * (end - start);
  });
}

export const G722: LoadedCodec = { encoder, decoder };
