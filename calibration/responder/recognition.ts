// Knowing a question by its start tells the responder where it will end, to the sample, before it has.
import { energyOf, levelDbov } from '../../engine/analysis/levels.ts';
import { correlate } from '../../engine/audio/correlate.ts';
import { samplesIn } from '../../engine/time.ts';
import type { HeardAudio, Piece } from './heard-audio.ts';

const LOUD_DBOV = -45;
const BLOCK_MS = 5;
const OPENING_MS = 120;
/** How far the heard start may lie from the known one, as a change of level moves it. */
const SLACK_MS = 60;
/** Opus keeps a waveform to about 0.9. Other speech falls far under this within a word or two. */
const SAME_SOUND = 0.7;

const UNALTERED = 0.999;

const firstLoudSamples = new WeakMap<KnownQuestion, number>();

export interface KnownQuestion {
  readonly samples: Int16Array;
  readonly speechEndSample: number;
  readonly asksForTransfer?: boolean;
}

/** The starts of the first and the last loud block, if any is. */
export function loudSpan(samples: Int16Array, sampleRateHz: number): { first: number; last: number } | undefined {
  const block = samplesIn(BLOCK_MS, sampleRateHz);
  let span: { first: number; last: number } | undefined;
  for (let at = 0; at < samples.length; at += block) {
    if (levelDbov(samples, at, at + block) > LOUD_DBOV) span = { first: span?.first ?? at, last: at };
  }
  return span;
}

/** A known question laid over what is being heard. It stands for as long as the two stay alike. */
export class Match {
  readonly #known: KnownQuestion;
  readonly #firstSample: number;
  #product = 0;
  #knownEnergy = 0;
  #heardEnergy = 0;

  constructor(known: KnownQuestion, firstSample: number) {
    this.#known = known;
    this.#firstSample = firstSample;
  }

  get known(): KnownQuestion {
    return this.#known;
  }

  get speechEndSample(): number {
    return this.#firstSample + this.#known.speechEndSample;
  }

  get endSample(): number {
    return this.#firstSample + this.#known.samples.length;
  }

  /** A cable may turn the sound upside down. */
  get likeness(): number {
    return Math.abs(this.#product) / Math.sqrt(this.#knownEnergy * this.#heardEnergy) || 0;
  }

  get stands(): boolean {
    return this.likeness >= SAME_SOUND;
  }

  compare({ firstSample, samples }: Omit<Piece, 'atNs'>): void {
    const known = this.#known.samples;
    const shift = firstSample - this.#firstSample;
    const [from, to] = [Math.max(0, -shift), Math.min(samples.length, known.length - shift)];
    for (let at = from; at < to; at++) this.#product += samples[at] * known[at + shift];
    this.#heardEnergy += energyOf(samples, from, to);
    this.#knownEnergy += energyOf(known, from + shift, to + shift);
  }
}

/** The known questions that open like the sound from `startSample`, or undefined until enough of it has come. */
export function matchOpening(
  heard: HeardAudio,
  startSample: number,
  known: readonly KnownQuestion[],
): Match[] | undefined {
  const { sampleRateHz } = heard;
  const [opening, slack] = [samplesIn(OPENING_MS, sampleRateHz), samplesIn(SLACK_MS, sampleRateHz)];
  if (heard.endSample < startSample + opening + slack) return undefined;
  const firstSample = startSample - slack;
  const samples = heard.read(firstSample, startSample + opening + slack);
  const matchesAt = (lagOf: (knownOpening: Int16Array) => number): Match[] =>
    known.map((question) => {
      const head = question.samples.subarray(0, question.speechEndSample + 1);
      const knownStart = firstLoudSamples.getOrInsertComputed(question, () => loudSpan(head, sampleRateHz)?.first ?? 0);
      const match = new Match(
        question,
        firstSample + lagOf(head.subarray(knownStart, knownStart + opening)) - knownStart,
      );
      match.compare({ firstSample, samples });
      return match;
    });
  // Over G.711 a question is just where its first loud block says. The search would stall a responder with many calls.
  const inPlace = matchesAt(() => slack).filter((match) => match.likeness > UNALTERED);
  if (inPlace.length > 0) return inPlace;
  return matchesAt((knownOpening) => bestLag(knownOpening, samples, 2 * slack)).filter((match) => match.stands);
}

/** Scaled by the heard energy at each lag, so that a louder pitch period nearby cannot win. */
function bestLag(reference: Int16Array, samples: Int16Array, lags: number): number {
  const products = correlate(reference, samples, lags);
  let energy = energyOf(samples, 0, reference.length);
  let best = { lag: 0, score: 0 };
  for (let lag = 0; lag < lags; lag++) {
    const score = products[lag] ** 2 / (energy + 1);
    if (score > best.score) best = { lag, score };
    energy += samples[lag + reference.length] ** 2 - samples[lag] ** 2;
  }
  return best.lag;
}
