import { dbovOfPower, energyOf } from '../../../engine/analysis/levels.ts';
import type { Audio } from '../../../engine/audio/audio.ts';

export const COLUMN_MS = 5;
/** Stimuli are announced whole before they play, so this must span the view and the longest of them. */
const COLUMNS = 120_000 / COLUMN_MS;
const METER_COLUMNS = 20;

/** The recent past of one side of a call, as the peak and the power of each 5 ms. Its memory never grows. */
export class SoundHistory {
  readonly #owner = new Float64Array(COLUMNS).fill(-1);
  readonly #peak = new Float32Array(COLUMNS);
  readonly #power = new Float32Array(COLUMNS);
  #endMs = 0;

  /** Where it `queues`, speech that arrives faster than real time is heard one piece after another. */
  add({ samples, sampleRateHz }: Audio, atMs: number, queues: boolean): void {
    const startMs = queues ? Math.max(atMs, this.#endMs) : atMs;
    const step = Math.round((sampleRateHz * COLUMN_MS) / 1000);
    this.#endMs = startMs + (samples.length * 1000) / sampleRateHz;
    for (let from = 0; from < samples.length; from += step) {
      const to = Math.min(samples.length, from + step);
      const column = Math.round((startMs + (from * 1000) / sampleRateHz) / COLUMN_MS);
      let peak = 0;
      for (let index = from; index < to; index++) peak = Math.max(peak, Math.abs(samples[index]));
      this.#owner[column % COLUMNS] = column;
      this.#peak[column % COLUMNS] = peak;
      this.#power[column % COLUMNS] = energyOf(samples, from, to) / (to - from);
    }
  }

  peak(column: number): number {
    return this.#owner[column % COLUMNS] === column ? this.#peak[column % COLUMNS] : 0;
  }

  /** Over the 100 ms before an instant. */
  levelDbov(atMs: number): number {
    const last = Math.floor(atMs / COLUMN_MS);
    let power = 0;
    for (let column = last - METER_COLUMNS; column < last; column++) {
      if (this.#owner[column % COLUMNS] === column) power += this.#power[column % COLUMNS];
    }
    return dbovOfPower(power / METER_COLUMNS);
  }
}
