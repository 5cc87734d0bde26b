// What the responder says and knows, at one sample rate.
import { powerOfDbov } from '../../engine/analysis/levels.ts';
import { KINDS } from '../../engine/barge-in/schema.ts';
import { builtIn } from '../../engine/stimuli/built-in.ts';
import { loadStimuli } from '../../engine/stimuli/load.ts';
import { type StimulusKind, sampleAtRate } from '../../engine/stimuli/record.ts';
import { samplesAt } from '../../engine/stimuli/stimulus.ts';
import { samplesIn } from '../../engine/time.ts';
import type { ResponderOptions } from './options.ts';
import type { KnownQuestion } from './recognition.ts';

export interface Voice {
  readonly sampleRateHz: number;
  readonly greeting: Int16Array;
  /** It starts on a loud sample, unless it fades in. */
  readonly reply: Int16Array;
  /** A few words, for a key or a failed transfer. */
  readonly acknowledgement: Int16Array;
  /** To play again and again, if there is to be noise. */
  readonly noise: Int16Array | undefined;
  readonly known: readonly KnownQuestion[];
}

const NOISE_MS = 5000;
/** A reply that ended on a loud sample would read as cut off. */
const FADE_OUT_MS = 60;

function whiteNoise(dbov: number, length: number): Int16Array {
  // Uniform noise has a third of the power of its peak.
  const peak = Math.sqrt(3 * powerOfDbov(dbov));
  return Int16Array.from({ length }, () => Math.round((2 * Math.random() - 1) * peak));
}

export async function loadVoice(options: ResponderOptions, sampleRateHz: number): Promise<Voice> {
  const line = (kind: StimulusKind): Promise<Int16Array> => samplesAt(builtIn(kind)[0], sampleRateHz);
  const { holdingMs, fillerMs, rampMs, noiseDbov } = options;
  const pauseMs = holdingMs ?? fillerMs;
  const opener = pauseMs === undefined ? new Int16Array() : await line(holdingMs === undefined ? 'filler' : 'holding');
  const answer = await line(options.answer);
  const reply = new Int16Array(opener.length + samplesIn(pauseMs ?? 0, sampleRateHz) + answer.length);
  reply.set(opener);
  reply.set(answer, reply.length - answer.length);
  const ramp = samplesIn(rampMs, sampleRateHz);
  for (let at = 0; at < Math.min(ramp, reply.length); at++) reply[at] *= at / ramp;
  const fade = samplesIn(FADE_OUT_MS, sampleRateHz);
  for (let left = 1; left < fade; left++) reply[reply.length - left] *= (left / fade) ** 2;

  const given = options.stimuli.length > 0 ? await loadStimuli(options.stimuli) : [];
  // The user's come first, so that a moved annotation wins over the same sound built in.
  const transfers = options.transferLine ? await loadStimuli([options.transferLine]) : builtIn('transfer');
  // Known, an interjection is heard as one utterance whatever its pauses.
  const interjections = options.stopDelaysMs ? KINDS.flatMap(builtIn) : [];
  const questions = [...given, ...transfers, ...builtIn('question'), ...builtIn('probe'), ...interjections];
  const known = questions.map(async (question, at) => ({
    asksForTransfer: at >= given.length && at < given.length + transfers.length,
    samples: await samplesAt(question, sampleRateHz),
    speechEndSample: sampleAtRate(question.record, question.record.speech_end_sample, sampleRateHz),
  }));
  return {
    sampleRateHz,
    greeting: await line('greeting'),
    reply,
    acknowledgement: await line('short-answer'),
    noise: noiseDbov === undefined ? undefined : whiteNoise(noiseDbov, samplesIn(NOISE_MS, sampleRateHz)),
    known: await Promise.all(known),
  };
}
