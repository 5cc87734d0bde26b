import { type HostNs, hostNow } from '../native/clock.ts';
import type { Ns } from './time.ts';

/** The host's monotonic clock, counted from the start of a run. */
export class RunClock {
  readonly originNs: HostNs;

  constructor(originNs: HostNs = hostNow()) {
    this.originNs = originNs;
  }

  now(): Ns {
    return this.fromHost(hostNow());
  }

  fromHost(instant: HostNs): Ns {
    return (instant - this.originNs) as Ns;
  }

  toHost(instant: Ns): HostNs {
    return (instant + this.originNs) as HostNs;
  }
}
