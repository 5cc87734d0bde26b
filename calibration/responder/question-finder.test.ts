import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { responderOptionsSchema } from './options.ts';
import { QuestionFinder } from './question-finder.ts';
import { loadVoice } from './voice.ts';

const { known } = await loadVoice(responderOptionsSchema.parse({}), 8000);
const SAMPLE_NS = 125_000;

/** Plays a question into a finder in 20 ms packets. Gives each end that it told of, and how much it had heard by then. */
function listen(question, { startSample, knows, graceMs, lose = () => false, stallAtSample }) {
  const sound = new Int16Array(startSample + question.length + 12_000);
  sound.set(question, startSample);
  const told = [];
  const finder = new QuestionFinder(8000, knows, {
    graceMs: () => graceMs,
    began() {},
    ends: (t0) => told.push({ endSample: t0() / SAMPLE_NS, heardSamples: finder.heard.endSample }),
  });
  for (let at = 0; at < sound.length; at += 160) {
    if (at === stallAtSample) finder.mediaPaused('short');
    if (!lose(at / 160)) finder.hear({ firstSample: at, samples: sound.subarray(at, at + 160), atNs: at * SAMPLE_NS });
  }
  return told;
}

const questions = fc.constantFrom(...known);
const starts = fc.integer({ min: 800, max: 4000 });

test('a known question is placed to the sample before it ends, at any level and through loss', async () => {
  await fc.assert(
    fc.property(questions, starts, fc.constantFrom(1, 0.3, -1), ({ samples, speechEndSample }, startSample, gain) => {
      const lose = (packet) => packet % 17 === 16;
      const told = listen(
        samples.map((sample) => sample * gain),
        { startSample, knows: known, graceMs: -200, lose },
      );
      expect(told.map(({ endSample }) => endSample)).toEqual([startSample + speechEndSample]);
      expect(told[0].heardSamples).toBeLessThan(startSample + speechEndSample);
    }),
    { numRuns: 25 },
  );
});

test('an unknown question is placed to the sample once it has ended, and not taken for a known one', async () => {
  await fc.assert(
    fc.property(questions, starts, (question, startSample) => {
      const knows = known.filter((other) => other !== question);
      const told = listen(question.samples, { startSample, knows, graceMs: 300 });
      expect(told.map(({ endSample }) => endSample)).toEqual([startSample + question.speechEndSample]);
    }),
    { numRuns: 25 },
  );
});

test('a stall in the middle of a known question does not end it', () => {
  const { samples, speechEndSample } = known[0];
  const stallAtSample = 160 * Math.floor(speechEndSample / 320);
  const told = listen(samples, { startSample: 800, knows: known, graceMs: 300, stallAtSample });
  expect(told.map(({ endSample }) => endSample)).toEqual([800 + speechEndSample]);
});

test('a click is no question', () => {
  expect(listen(new Int16Array(16).fill(9000), { startSample: 1000, knows: known, graceMs: 300 })).toEqual([]);
});
