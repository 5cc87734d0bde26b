import { normal, seededRandom } from '../random.ts';
import { NS_PER_MS } from '../time.ts';
import { HALF_NORMAL_SPREAD, type Profile } from './profiles.ts';

/** Of the normal draws. Their magnitudes, which are the jitter, then correlate by 0.95 as in the 3GPP trace. */
const RADIO_MEMORY = 0.98;
/** Between a packet and the one that it had to wait for. */
const QUEUED_NS = 50_000;

/** One direction of a network. The same seed gives the nth packet the same fate. */
export class Channel {
  readonly #profile: Profile;
  readonly #random: () => number;
  #draw: number;
  #losing = false;
  #lastArrivalNs = Number.NEGATIVE_INFINITY;

  constructor(profile: Profile, seed: number) {
    this.#profile = profile;
    this.#random = seededRandom(seed);
    this.#draw = normal(this.#random);
  }

  /** The delay of a packet that enters at an instant, in whole nanoseconds, or undefined if it is lost. */
  delayNs(atNs: number): number | undefined {
    const { delayMs, jitterMs, radio, loss } = this.#profile;
    const memory = radio ? RADIO_MEMORY : 0;
    this.#draw = memory * this.#draw + Math.sqrt(1 - memory ** 2) * normal(this.#random);
    this.#losing = this.#random() < (this.#losing ? 1 - loss.ends : loss.begins);
    if (this.#losing) return undefined;
    const drawnNs = (delayMs + (Math.abs(this.#draw) * jitterMs) / HALF_NORMAL_SPREAD) * NS_PER_MS;
    const delayNs = Math.round(radio ? Math.max(drawnNs, this.#lastArrivalNs + QUEUED_NS - atNs) : drawnNs);
    this.#lastArrivalNs = atNs + delayNs;
    return delayNs;
  }
}
