// The reference responder behind a phone.
import { CODECS } from '../../engine/audio/codecs.ts';
import type { Line } from '../../engine/lines/line.ts';
import type { SessionOptions } from '../../engine/rtp/session.ts';
import { afterMs, afterSamples, type Ns } from '../../engine/time.ts';
import { Answerer } from '../responder/answerer.ts';
import { responderOptionsSchema } from '../responder/options.ts';
import { stageFor } from '../responder/stage.ts';
import type { PhoneCall } from './phone-call.ts';

export const ANSWERING: SessionOptions = { role: 'answerer', leadMs: 200 };
const AHEAD_MS = 250;
/** Longer than a phone takes to echo, and shorter than the caller waits to speak again. */
const ECHO_MS = 1200;

/** It is deaf while it speaks, or it would answer its own echo from a speakerphone for ever. */
export async function answerOn(call: PhoneCall, line: Line, delaysMs: readonly number[]): Promise<Answerer> {
  const sampleRatesHz = Object.values(CODECS).map(({ sampleRateHz }) => sampleRateHz);
  const options = responderOptionsSchema.parse({ delaysMs });
  const stage = await stageFor(options, { sampleRatesHz, aheadMs: AHEAD_MS }, call.clock);
  let deaf = { fromNs: 0 as Ns, toNs: 0 as Ns };
  const noting: Line = {
    get sampleRateHz() {
      return line.sampleRateHz;
    },
    play(samples, atNs) {
      const playback = line.play(samples, atNs);
      const endNs = afterSamples(playback.startNs, samples.length, line.sampleRateHz);
      deaf = { fromNs: playback.startNs, toNs: afterMs(endNs, ECHO_MS) };
      return playback;
    },
    hangUp: () => line.hangUp(),
  };
  const answerer = new Answerer(noting, stage, { answered() {}, stopped() {} });
  call.heard = (audio, atNs, firstSample) => {
    if (atNs >= deaf.fromNs && atNs < deaf.toNs) audio.samples.fill(0);
    answerer.hear(audio, atNs, firstSample);
  };
  return answerer;
}
