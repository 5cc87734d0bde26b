// Follows the far end's sound as it comes, only to take turns. No figure depends on it: those come from the capture.
import { levelDbov } from '../analysis/levels.ts';
import type { Audio } from '../audio/audio.ts';
import { afterSamples, msBetween, type Ns, samplesIn } from '../time.ts';

const BLOCK_MS = 10;
const QUIETEST_SPEECH_DBOV = -45;
const ABOVE_FLOOR_DB = 12;
/** Background lies further than this under the far end's speech. */
const SPEECH_RANGE_DB = 25;
/** Shorter sounds are clicks. */
const SUSTAIN_BLOCKS = 4;
/** How fast the floor climbs to meet a louder background, for each block. It falls at once. */
const FLOOR_RISE_DB = 0.02;
const FLOOR_LIMIT_DBOV = -42;
const DIGITAL_SILENCE_DBOV = -70;
/** Sounds that are nearer than this are one stretch. */
const STRETCH_GAP_MS = 2000;

/** Sound with no long silence in it. */
export interface Stretch {
  readonly startNs: Ns;
  readonly endNs: Ns;
}

export class Ear {
  /** Whether any audio has come, be it only silence. */
  hasMedia = false;
  #stretch: Stretch | undefined;
  #floorDbov = FLOOR_LIMIT_DBOV;
  #speechDbov = Number.NEGATIVE_INFINITY;
  #run: { startNs: Ns; blocks: number; sumDbov: number } | undefined;

  hear({ samples, sampleRateHz }: Audio, atNs: Ns): void {
    this.hasMedia = true;
    const blockSamples = samplesIn(BLOCK_MS, sampleRateHz);
    for (let from = 0; from < samples.length; from += blockSamples) {
      const to = Math.min(samples.length, from + blockSamples);
      const startNs = afterSamples(atNs, from, sampleRateHz);
      this.#hearBlock(levelDbov(samples, from, to), startNs, afterSamples(atNs, to, sampleRateHz));
    }
  }

  /** The part after an instant of the latest stretch, if it has any. */
  soundAfter(instant: Ns): Stretch | undefined {
    const stretch = this.#stretch;
    if (!stretch || stretch.endNs <= instant) return undefined;
    return { startNs: Math.max(stretch.startNs, instant) as Ns, endNs: stretch.endNs };
  }

  #hearBlock(dbov: number, startNs: Ns, endNs: Ns): void {
    const floorDbov = Math.min(FLOOR_LIMIT_DBOV, this.#floorDbov + FLOOR_RISE_DB, dbov);
    this.#floorDbov = Math.max(DIGITAL_SILENCE_DBOV, floorDbov);
    const thresholdDbov = Math.max(
      QUIETEST_SPEECH_DBOV,
      this.#floorDbov + ABOVE_FLOOR_DB,
      this.#speechDbov - SPEECH_RANGE_DB,
    );
    if (dbov <= thresholdDbov) {
      this.#run = undefined;
      return;
    }
    const run = this.#run ?? { startNs, blocks: 0, sumDbov: 0 };
    this.#run = run;
    run.sumDbov += dbov;
    if (++run.blocks < SUSTAIN_BLOCKS) return;
    this.#speechDbov = Math.max(this.#speechDbov, run.sumDbov / run.blocks);
    const earlier = this.#stretch;
    const goesOn = earlier && msBetween(earlier.endNs, run.startNs) < STRETCH_GAP_MS;
    this.#stretch = { startNs: goesOn ? earlier.startNs : run.startNs, endNs };
  }
}
