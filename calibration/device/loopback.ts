// One opening of an interface with a loop on it: noise goes out, and each piece of it is found again in the input.
import { energyOf, levelDbov } from '../../engine/analysis/levels.ts';
import { joinSamples } from '../../engine/audio/audio.ts';
import { correlate, type Peak, peakOf } from '../../engine/audio/correlate.ts';
import type { DeviceSetup } from '../../engine/lines/device/options.ts';
import { likeness, noiseAt, SETTLE_MS } from '../../engine/lines/device/pilot.ts';
import { recordTake, type Take } from '../../engine/lines/device/take.ts';
import { samplesIn } from '../../engine/time.ts';

/** The silence before the noise, in which the input's own is heard. */
const QUIET_MS = 2 * SETTLE_MS;
const PIECE_MS = 200;
export const LONGEST_LOOP_MS = 2500;
const SEARCH_EVERY_MS = 400;
/** At a gain of 0 dB. The noise is then at −15 dBov. */
const NOISE_PEAK = 16_000;
/** Unrelated sound stays under half of this. A loudspeaker in a room is over twice it. */
const LEAST_LIKENESS = 0.14;
/** Each piece is looked for this near to the first. */
const NEAR_MS = 30;
/** An earlier peak of this share of the highest is the direct sound, and the highest a reflection. */
const DIRECT_SHARE = 0.5;

export interface Arrival {
  /** The output index of the middle of the piece. */
  readonly atSample: number;
  readonly roundTripSamples: number;
  /** Negative where the piece came back upside down. */
  readonly gain: number;
}

/** A channel's test signal: silence, and then noise of its own. */
export class Probe {
  readonly quietSamples: number;
  readonly pieceSamples: number;
  readonly #sampleRateHz: number;
  readonly #peak: number;
  /** New each time, so that what an earlier opening left in a long loop cannot match. */
  readonly #seed: number;

  constructor({ sample_rate_hz, level_db }: Pick<DeviceSetup, 'sample_rate_hz' | 'level_db'>, seed: number) {
    this.#sampleRateHz = sample_rate_hz;
    this.#peak = NOISE_PEAK * 10 ** (level_db / 20);
    this.#seed = seed;
    this.quietSamples = samplesIn(QUIET_MS, sample_rate_hz);
    this.pieceSamples = samplesIn(PIECE_MS, sample_rate_hz);
  }

  get levelDbov(): number {
    return levelDbov(this.samples(this.quietSamples, this.pieceSamples));
  }

  samples(from: number, length: number): Int16Array {
    return noiseAt(from, length, this.#peak, this.#seed).fill(0, 0, Math.max(0, this.quietSamples - from));
  }

  /** The round trip to the nearest sample, once the first piece is wholly in what was heard. */
  search(heard: Int16Array): number | undefined {
    const known = this.samples(this.quietSamples, this.pieceSamples);
    const at = Math.round(peakOf(correlate(known, heard)).lag);
    const whole = at + known.length + samplesIn(NEAR_MS, this.#sampleRateHz) <= heard.length;
    const found = whole && at >= this.quietSamples && likeness(known, heard.subarray(at)) >= LEAST_LIKENESS;
    return found ? at - this.quietSamples : undefined;
  }

  /** The path's response to the noise from an output index on, over the lags from `firstLag`. 1 is a gain of 0 dB. */
  response(heard: Int16Array, from: number, length: number, firstLag: number, lags: number): Float64Array {
    const known = this.samples(from, length);
    const energy = energyOf(known, 0, length);
    const products = correlate(known, heard.subarray(from + firstLag, from + firstLag + length + lags));
    return products.subarray(0, lags).map((product) => product / energy);
  }

  /** Where one piece came back, to a fraction of a sample. */
  arrival(heard: Int16Array, from: number, roughly: number): Arrival {
    const near = samplesIn(NEAR_MS, this.#sampleRateHz);
    const response = this.response(heard, from, this.pieceSamples, roughly - near, 2 * near);
    const { lag, value } = directPeak(response, samplesIn(1, this.#sampleRateHz));
    return { atSample: from + this.pieceSamples / 2, roundTripSamples: roughly - near + lag, gain: value };
  }
}

function directPeak(response: Float64Array, apartSamples: number): Peak {
  const highest = peakOf(response);
  const first = response.findIndex((value) => Math.abs(value) >= DIRECT_SHARE * Math.abs(highest.value));
  return first >= 0 && highest.lag - first > apartSamples
    ? peakOf(response.subarray(0, first + apartSamples))
    : highest;
}

export interface LoopTake extends Take {
  readonly probe: Probe;
  readonly referenceProbe: Probe;
  /** To the nearest sample, or undefined if the noise never came back on its own channel. */
  readonly roundTripSamples: number | undefined;
}

export interface LoopPlan {
  readonly pieces: number;
  /** From an earlier opening. The output then ends with the recording, which saves waiting for its queue to empty. */
  readonly expectedSamples?: number;
  readonly inputChannels?: number;
  heard?(channels: readonly Int16Array[]): void;
}

export async function takeLoop(setup: DeviceSetup, plan: LoopPlan, signal: AbortSignal): Promise<LoopTake> {
  const { channel, reference_channel: reference, sample_rate_hz: rateHz } = setup;
  const seed = 2 * Math.ceil(Math.random() * 2 ** 20);
  const [probe, referenceProbe] = [new Probe(setup, seed), new Probe(setup, seed + 1)];
  const noiseEnd = probe.quietSamples + plan.pieces * probe.pieceSamples;
  const margin = samplesIn(2 * NEAR_MS, rateHz);
  const blocks: Int16Array[] = [];
  let roundTripSamples: number | undefined;
  let nextSearch = probe.quietSamples + probe.pieceSamples + margin + (plan.expectedSamples ?? 0);
  let [written, ended] = [0, false];
  const enough = (): number => noiseEnd + margin + (roundTripSamples ?? samplesIn(LONGEST_LOOP_MS, rateHz));
  const limit = (): number =>
    plan.expectedSamples === undefined ? enough() : noiseEnd + 2 * margin + plan.expectedSamples;
  const take = await recordTake(
    setup,
    {
      inputChannels: plan.inputChannels,
      play(outputs, index) {
        ended ||= index >= limit();
        if (ended) return false;
        const { length } = outputs[0];
        outputs[channel - 1].set(probe.samples(index, Math.max(0, Math.min(length, noiseEnd - index))));
        if (reference) outputs[reference - 1].set(referenceProbe.samples(index, length));
        written = index + length;
        return true;
      },
      heard(inputs, length) {
        plan.heard?.(inputs);
        blocks.push(inputs[channel - 1]);
        const last = ended && length >= written;
        if (roundTripSamples === undefined && (length >= nextSearch || last)) {
          roundTripSamples = probe.search(joinSamples(blocks));
          nextSearch = length + samplesIn(SEARCH_EVERY_MS, rateHz);
        }
        return last || length >= enough();
      },
    },
    signal,
  );
  return { ...take, probe, referenceProbe, roundTripSamples };
}
