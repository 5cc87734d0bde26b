/** One channel of 16-bit sound. */
export interface Audio {
  readonly sampleRateHz: number;
  readonly samples: Int16Array;
}
