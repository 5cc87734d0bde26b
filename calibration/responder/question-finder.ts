import { levelDbov } from '../../engine/analysis/levels.ts';
import { annotateSpeech } from '../../engine/analysis/speech-end.ts';
import { durationMs, type Ns, samplesIn } from '../../engine/time.ts';
import { HeardAudio, type Piece } from './heard-audio.ts';
import { type KnownQuestion, loudSpan, type Match, matchOpening } from './recognition.ts';

export interface QuestionListener {
  /** How long after a question's end the listener can still be told of it in time. It may be negative. */
  graceMs(): number;
  /** `start` is the stamp of the first speech sample, as well as what has been heard by then shows it. */
  began(start: () => Ns): void;
  /** `t0` is a forecast until the last speech sample has arrived, and that sample's stamp from then on. */
  ends(t0: () => Ns, known?: KnownQuestion): void;
}

/** An unknown question is taken to be over after this much quiet, at the least and at the most. */
const SHORTEST_QUIET_MS = 250;
const LONGEST_QUIET_MS = 1000;
/** A pause in speech is seldom digital silence, so much less of that will do. */
const SHORTEST_SILENCE_MS = 20;
const DIGITAL_SILENCE_DBOV = -71;
const SHORTEST_SPEECH_MS = 40;
const CONTEXT_MS = 500;

interface Utterance {
  readonly startSample: number;
  lastLoudSample: number;
  /** Undefined until its opening has been heard. */
  matches: Match[] | undefined;
}

/** Finds the last speech sample of each question in what the responder hears. */
export class QuestionFinder {
  readonly heard: HeardAudio;
  readonly #known: readonly KnownQuestion[];
  readonly #listener: QuestionListener;
  #utterance: Utterance | undefined;
  /** The last question's end. What comes before it has been dealt with. */
  #settledSample = 0;

  constructor(sampleRateHz: number, known: readonly KnownQuestion[], listener: QuestionListener) {
    this.heard = new HeardAudio(sampleRateHz);
    this.#known = known;
    this.#listener = listener;
  }

  hear(piece: Piece): void {
    const { heard } = this;
    heard.add(piece);
    heard.forget((this.#utterance?.startSample ?? heard.endSample) - this.#samples(LONGEST_QUIET_MS * 2));
    const skipped = Math.max(0, this.#settledSample - piece.firstSample);
    const loud = loudSpan(piece.samples.subarray(skipped), heard.sampleRateHz);
    const offset = piece.firstSample + skipped;
    if (loud && !this.#utterance) {
      this.#utterance = { startSample: offset + loud.first, lastLoudSample: 0, matches: undefined };
      this.#listener.began(() => this.#startNear(offset + loud.first));
    }
    const utterance = this.#utterance;
    if (!utterance) return;
    if (loud) utterance.lastLoudSample = Math.max(utterance.lastLoudSample, offset + loud.last);
    for (const match of utterance.matches ?? []) match.compare(piece);
    utterance.matches = utterance.matches?.filter((match) => match.stands);
    utterance.matches ??= matchOpening(heard, utterance.startSample, this.#known);
    if (utterance.matches?.length) this.#followKnown(utterance.matches);
    else if (utterance.matches) this.#followUnknown(utterance);
  }

  /** For a caller that sends nothing while it is silent. A known question is given longer, as the pause may be a stall. */
  mediaPaused(pause: 'short' | 'long'): void {
    const utterance = this.#utterance;
    if (utterance && (pause === 'long' || !utterance.matches?.length)) this.#endUnknown(utterance);
  }

  #followKnown(matches: readonly Match[]): void {
    const best = matches.reduce((one, other) => (other.likeness > one.likeness ? other : one));
    const tellAt = best.speechEndSample + Math.min(0, this.#samples(this.#listener.graceMs()));
    if (this.heard.endSample > tellAt)
      this.#end(best.speechEndSample, best.endSample + this.#samples(SHORTEST_SILENCE_MS), best.known);
  }

  #followUnknown(utterance: Utterance): void {
    const { endSample, sampleRateHz } = this.heard;
    const quietMs = durationMs(endSample - utterance.lastLoudSample, sampleRateHz);
    if (quietMs < Math.max(SHORTEST_SILENCE_MS, Math.min(this.#listener.graceMs(), LONGEST_QUIET_MS))) return;
    const tail = this.heard.read(endSample - this.#samples(SHORTEST_SILENCE_MS), endSample);
    if (quietMs >= SHORTEST_QUIET_MS || levelDbov(tail) < DIGITAL_SILENCE_DBOV) this.#endUnknown(utterance);
  }

  #endUnknown({ startSample, lastLoudSample }: Utterance): void {
    const { endSample, sampleRateHz } = this.heard;
    const from = Math.max(this.#settledSample, startSample - this.#samples(CONTEXT_MS));
    const isClick = lastLoudSample - startSample < this.#samples(SHORTEST_SPEECH_MS);
    const speech = isClick ? undefined : annotateSpeech({ sampleRateHz, samples: this.heard.read(from, endSample) });
    this.#utterance = undefined;
    if (speech) this.#end(from + speech.lastSample, endSample);
  }

  #end(speechEndSample: number, settledSample: number, known?: KnownQuestion): void {
    this.#utterance = undefined;
    this.#settledSample = settledSample;
    this.#listener.ends(() => this.heard.instantOf(speechEndSample), known);
  }

  #startNear(loudSample: number): Ns {
    const { heard } = this;
    const from = loudSample - this.#samples(CONTEXT_MS);
    const speech = annotateSpeech({ sampleRateHz: heard.sampleRateHz, samples: heard.read(from, heard.endSample) });
    return heard.instantOf(speech ? from + speech.firstSample : loudSample);
  }

  #samples(milliseconds: number): number {
    return samplesIn(milliseconds, this.heard.sampleRateHz);
  }
}
