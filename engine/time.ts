/** An instant in nanoseconds from the start of a run or file. Counting from there keeps it exact in JSON. */
export type Ns = number & { readonly clock: 'run' };

export const NS_PER_MS = 1e6;
export const NS_PER_S = 1e9;

export function afterMs(instant: Ns, durationMs: number): Ns {
  return (instant + durationMs * NS_PER_MS) as Ns;
}

export function msBetween(from: Ns, to: Ns): number {
  return (to - from) / NS_PER_MS;
}

export function afterSamples(instant: Ns, samples: number, sampleRateHz: number): Ns {
  return (instant + (samples * NS_PER_S) / sampleRateHz) as Ns;
}

export function samplesIn(durationMs: number, sampleRateHz: number): number {
  return Math.round((durationMs * sampleRateHz) / 1000);
}

export function durationMs(samples: number, sampleRateHz: number): number {
  return (samples * 1000) / sampleRateHz;
}
