// The networks that a call can be made under. docs/networks.md gives the source of each number.

/** One direction. Both directions of a call have the same, and draw from it apart. */
export interface Profile {
  /** The floor. No packet is quicker. */
  readonly delayMs: number;
  /** The standard deviation of what jitter adds. */
  readonly jitterMs: number;
  /** A radio link keeps packets in order, and its delay drifts from one to the next. */
  readonly radio: boolean;
  /** Gilbert's two states: the chance of a loss after a packet that arrived, and of an arrival after a loss. */
  readonly loss: { readonly begins: number; readonly ends: number };
}

const independent = (share: number): Profile['loss'] => ({ begins: share, ends: 1 - share });

export const PROFILES = {
  clean: { delayMs: 0, jitterMs: 0, radio: false, loss: independent(0) },
  delay: { delayMs: 40, jitterMs: 0, radio: false, loss: independent(0) },
  jitter: { delayMs: 40, jitterMs: 10, radio: false, loss: independent(0) },
  loss: { delayMs: 0, jitterMs: 0, radio: false, loss: independent(0.03) },
  mobile: { delayMs: 60, jitterMs: 20, radio: false, loss: independent(0.03) },
  lte: { delayMs: 40, jitterMs: 3, radio: true, loss: { begins: 0.00505, ends: 0.5 } },
  'lte-bad': { delayMs: 36, jitterMs: 30, radio: true, loss: { begins: 0.032, ends: 0.48 } },
} as const satisfies Record<string, Profile>;

export type ProfileName = keyof typeof PROFILES;
export const PROFILE_NAMES = Object.keys(PROFILES) as [ProfileName, ...ProfileName[]];

/** Undefined for the clean one, which does nothing. */
export function impairmentNamed(name: string): Profile | undefined {
  if (!Object.hasOwn(PROFILES, name)) throw new RangeError(`There is no network profile ${name}`);
  return name === 'clean' ? undefined : PROFILES[name as ProfileName];
}

/** Jitter is half of a normal distribution, whose own spread is this share of the whole one's. */
export const HALF_NORMAL_SPREAD = Math.sqrt(1 - 2 / Math.PI);

/** Jitter only adds, so the mean lies above the floor. */
export function meanDelayMs({ delayMs, jitterMs }: Profile): number {
  return delayMs + (jitterMs / HALF_NORMAL_SPREAD) * Math.sqrt(2 / Math.PI);
}
