// One sub-band of G.722's ADPCM: its step size and its predictor (ITU-T G.722 §6.2). Names in capitals are the text's blocks.

/** The antilogarithm of the step size's fraction (ILB). */
const STEP_MANTISSAS = Int16Array.from({ length: 32 }, (_, index) => Math.round(2048 * 2 ** (index / 32)));

export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}

export function saturate(value: number): number {
  return clamp(value, -32_768, 32_767);
}

export interface BandTables {
  /** The difference that each code stands for, in steps of 2^-15. */
  readonly differences: readonly number[];
  /** How each code changes the logarithm of the step size. */
  readonly logChanges: readonly number[];
  readonly largestLogStep: number;
  readonly stepShift: number;
}

export class Band {
  /** The prediction of the next sample. */
  estimate = 0;
  step: number;
  readonly #tables: BandTables;
  #logStep = 0;
  #zeroEstimate = 0;
  #pole1 = 0;
  #pole2 = 0;
  #lastPartial = 0;
  #earlierPartial = 0;
  #lastOutput = 0;
  readonly #zeros = new Int32Array(6);
  readonly #differences = new Int32Array(6);

  constructor(tables: BandTables) {
    this.#tables = tables;
    this.step = this.#stepSize();
  }

  /** Takes in the code of one sample. The encoder and the decoder both do, and so stay in step. */
  adapt(code: number): void {
    const { differences, logChanges, largestLogStep } = this.#tables;
    const difference = (this.step * differences[code]) >> 15;
    // LOGSCL, LOGSCH
    this.#logStep = clamp(((this.#logStep * 127) >> 7) + logChanges[code], 0, largestLogStep);
    this.step = this.#stepSize();
    this.#adaptPoles(this.#zeroEstimate + difference);
    this.#adaptZeros(difference);
    // RECONS, FILTEP, PREDIC
    const output = saturate((this.estimate + difference) * 2);
    const poleEstimate = ((this.#pole1 * output) >> 15) + ((this.#pole2 * this.#lastOutput) >> 15);
    this.estimate = saturate(poleEstimate + this.#zeroEstimate);
    this.#lastOutput = output;
  }

  /** SCALEL, SCALEH */
  #stepSize(): number {
    const mantissa = STEP_MANTISSAS[(this.#logStep >> 6) & 31];
    const shift = this.#tables.stepShift - (this.#logStep >> 11);
    return (shift < 0 ? mantissa << -shift : mantissa >> shift) << 2;
  }

  /** UPPOL2, UPPOL1 */
  #adaptPoles(partial: number): void {
    const asLast = (partial ^ this.#lastPartial) < 0 ? -1 : 1;
    const asEarlier = (partial ^ this.#earlierPartial) < 0 ? -1 : 1;
    const pull = (-asLast * clamp(this.#pole1, -8191, 8191)) >> 5;
    this.#pole2 = clamp(pull + asEarlier * 128 + ((this.#pole2 * 127) >> 7), -12_288, 12_288);
    const limit = 15_360 - this.#pole2;
    this.#pole1 = clamp(asLast * 192 + ((this.#pole1 * 255) >> 8), -limit, limit);
    this.#earlierPartial = this.#lastPartial;
    this.#lastPartial = partial;
  }

  /** UPZERO, DELAYA, FILTEZ */
  #adaptZeros(difference: number): void {
    const zeros = this.#zeros;
    const history = this.#differences;
    const gain = difference === 0 ? 0 : 128;
    let sum = 0;
    for (let tap = 5; tap >= 0; tap--) {
      zeros[tap] = ((zeros[tap] * 255) >> 8) + ((history[tap] ^ difference) < 0 ? -gain : gain);
      history[tap] = tap === 0 ? difference * 2 : history[tap - 1];
      sum += (zeros[tap] * history[tap]) >> 15;
    }
    this.#zeroEstimate = sum;
  }
}
