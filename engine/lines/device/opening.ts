// What is known of one opening of a device, from its raw input and stamps alone. A live line and the reader of a run
// feed it the same blocks, and so reach the same verdicts.
import { afterSamples, durationMs, msBetween, type Ns, samplesIn } from '../../time.ts';
import type { DeviceSetup } from './options.ts';
import { PilotTracker, SETTLE_MS } from './pilot.ts';

/** Nothing is played this early, so that all sound lies where the watch is already kept. */
export const LEAD_IN_MS = 3 * SETTLE_MS;
/** Some block of any such stretch arrives with next to no delay. */
export const ACCOUNT_MS = 1000;
const LEAST_LOSS_MS = 2;
const MOST_UNSEEN_MS = 5;
const LEAST_PAUSE_MS = 5;
/** A driver's complaint can trail the loss by this much. */
const COMPLAINT_LAG_MS = 200;

export interface Glitch {
  /** The input index from which nothing can be trusted. */
  readonly fromSample: number;
  readonly reason: string;
}

export class Opening {
  /** How much input has come. */
  length = 0;
  glitch: Glitch | undefined;
  /**
   * The input indices after which the device stood still. A sound server can hold input and output alike, which leaves
   * the pilot whole. The device can go on, but a count of samples across a pause is short of the time that passed.
   */
  readonly pauses: number[] = [];
  /** When input sample 0 was taken, to judge by the promptest block of late. */
  originNs = 0 as Ns;
  readonly pilot: PilotTracker | undefined;
  readonly #setup: DeviceSetup;
  /** For each recent block, the origin that it would mean had it come with no delay. */
  readonly #origins: Ns[] = [];

  constructor(setup: DeviceSetup) {
    this.#setup = setup;
    this.pilot = setup.reference_channel === undefined ? undefined : new PilotTracker(setup.sample_rate_hz);
  }

  get ready(): boolean {
    return this.pilot
      ? this.pilot.state === 'locked'
      : durationMs(this.length, this.#setup.sample_rate_hz) >= LEAD_IN_MS;
  }

  /** The input before this index is known to be whole, unless there is a glitch. */
  get checked(): number {
    return this.pilot?.checked ?? Math.max(0, this.length - samplesIn(ACCOUNT_MS, this.#setup.sample_rate_hz));
  }

  /** What to add to an output index of about now, for the input index of the same instant. */
  get roundTripSamples(): number {
    const { round_trip_samples, drift_ppm } = this.#setup;
    return this.pilot?.lag ?? round_trip_samples + (this.length * drift_ppm) / 1e6;
  }

  hear(blockFrames: number, reference: Int16Array | undefined, atNs: Ns): void {
    this.length += blockFrames;
    this.#account(blockFrames, atNs);
    if (!this.pilot || !reference) return;
    this.pilot.push(reference);
    const { state, checked } = this.pilot;
    if (state === 'missing') this.glitch ??= { fromSample: 0, reason: 'the reference signal did not come back' };
    // The break shows only once it has been round the loop.
    const fromSample = Math.max(0, Math.floor(checked - this.pilot.lag - blockFrames));
    if (state === 'broken') this.glitch ??= { fromSample, reason: 'the reference signal broke' };
  }

  /** The driver says that it lost or made up samples. While the device settles, that changes nothing. */
  fault(reason: string): void {
    if (!this.ready) return;
    const fromSample = Math.max(0, this.length - samplesIn(COMPLAINT_LAG_MS, this.#setup.sample_rate_hz));
    this.glitch ??= { fromSample, reason };
  }

  /** Samples that went missing, or were never taken, show as a lasting step in their count against the host's clock. */
  #account(blockFrames: number, atNs: Ns): void {
    const { sample_rate_hz: rateHz, buffer_frames } = this.#setup;
    const origins = this.#origins;
    const span = Math.ceil(samplesIn(ACCOUNT_MS, rateHz) / blockFrames);
    origins.push(afterSamples(atNs, -this.length, rateHz));
    if (origins.length > 3 * span) origins.shift();
    const lastOriginNs = this.originNs;
    this.originNs = Math.min(...origins.slice(-span)) as Ns;
    if (origins.length > span && msBetween(lastOriginNs, this.originNs) >= LEAST_PAUSE_MS)
      this.pauses.push(this.length - span * blockFrames);
    if (this.pilot || origins.length < 1.5 * span) return;
    const earlierNs = Math.min(...origins.slice(0, -span)) as Ns;
    const stepMs = msBetween(earlierNs, this.originNs);
    const limitMs = Math.max(LEAST_LOSS_MS, Math.min(MOST_UNSEEN_MS, durationMs(buffer_frames, rateHz) / 2));
    if (Math.abs(stepMs) < limitMs) return;
    const fromSample = Math.max(0, this.length - (span + 2) * blockFrames);
    this.glitch ??= { fromSample, reason: `its count of samples slipped by ${stepMs.toFixed(0)} ms against the clock` };
  }
}
