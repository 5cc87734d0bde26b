// Levels are in dBov: 20·log10(RMS / 32768). A power is a mean of squared samples.
const FULL_SCALE_POWER = 32768 ** 2;

/** Digital silence reads as this, under the quietest sound that 16 bits hold, so that every level is a number. */
export const SILENCE_DBOV = -120;

export function powerOfDbov(levelDbov: number): number {
  return FULL_SCALE_POWER * powerRatio(levelDbov);
}

export function dbovOfPower(power: number): number {
  return Math.max(SILENCE_DBOV, 10 * Math.log10(power / FULL_SCALE_POWER));
}

export function powerRatio(decibels: number): number {
  return 10 ** (decibels / 10);
}

/** The sum of the squares of the samples from `from` up to `to`. Those outside the array are zero. */
export function energyOf(samples: Int16Array, from: number, to: number): number {
  const end = Math.max(0, Math.min(to, samples.length)) | 0;
  let energy = 0;
  for (let index = Math.min(Math.max(from, 0), end) | 0; index < end; index++)
    energy += samples[index] * samples[index];
  return energy;
}

export function levelDbov(samples: Int16Array, from = 0, to = samples.length): number {
  return to > from ? dbovOfPower(energyOf(samples, from, to) / (to - from)) : SILENCE_DBOV;
}
