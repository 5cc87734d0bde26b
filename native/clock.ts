// The one clock. Mixing performance.now() with process.hrtime costs half a millisecond, so nothing else reads either.

/** An instant on the host's monotonic clock, in nanoseconds. All threads and processes of a host share it. */
export type HostNs = number & { readonly clock: 'host' };

export function hostNow(): HostNs {
  const time = process.hrtime();
  return (time[0] * 1e9 + time[1]) as HostNs;
}
