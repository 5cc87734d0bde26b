import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratch } from '../../test/support/cli.ts';
import { levelDbov } from '../analysis/levels.ts';
import { annotateSpeech } from '../analysis/speech-end.ts';
import { joinSamples } from '../audio/audio.ts';
import { CODECS } from '../audio/codecs.ts';
import { encodeWav } from '../audio/wav.ts';
import { builtIn, builtInEntries, loadBuiltIn } from './built-in.ts';
import { idFrom, loadStimuli } from './load.ts';
import { sampleAtRate, stimulusRecordSchema } from './record.ts';
import { samplesAt } from './stimulus.ts';

const padded = (samples, length) => joinSamples([new Int16Array(length), samples, new Int16Array(length)]);

test('there are twelve questions or more, in several voices, each of 1.2 to 2.5 s', () => {
  const questions = builtInEntries().filter(({ kind }) => kind === 'question');
  expect(questions.length).toBeGreaterThanOrEqual(12);
  expect(new Set(questions.map(({ voice }) => voice)).size).toBeGreaterThan(1);
  expect(questions.filter(({ sample_count }) => sample_count < 19_200 || sample_count > 40_000)).toEqual([]);
});

test.for(builtInEntries())('$id has the same boundaries in its file and in a G.711 capture', async (entry) => {
  const stimulus = loadBuiltIn(entry);
  const { speech_start_sample: firstSample, speech_end_sample: lastSample } = stimulus.record;
  expect(annotateSpeech(stimulus.audio)).toMatchObject({ firstSample, lastSample });
  const narrow = await samplesAt(stimulus, 8000);
  for (const name of ['pcmu', 'pcma']) {
    const codec = await CODECS[name].load();
    const samples = codec.decoder().decode(codec.encoder().encode(padded(narrow, 4000)));
    const speech = annotateSpeech({ sampleRateHz: 8000, samples });
    expect(Math.abs(speech.firstSample - 4000)).toBeLessThanOrEqual(1);
    expect(Math.abs(speech.lastSample - 4000 - sampleAtRate(entry, lastSample, 8000))).toBeLessThanOrEqual(1);
  }
  for (let at = 0; at + 800 < narrow.length; at += 40) expect(levelDbov(narrow, at, at + 800)).toBeGreaterThan(-50);
});

test("a user's files are annotated at their own rate, in order, under ids that differ", async () => {
  const folder = scratch();
  const speech = await samplesAt(builtIn('question')[0], 44_100);
  const write = (name, lead) => {
    const voice = padded(speech, lead);
    writeFileSync(join(folder, name), encodeWav([new Int16Array(voice.length), voice], 44_100));
  };
  write('Q 10.wav', 20_000);
  write('q 2.WAV', 21_000);
  write('Q-2.wav', 22_000);
  write('answer.wav', 23_000);
  writeFileSync(join(folder, 'notes.txt'), 'Not sound.');
  const stimuli = await loadStimuli([folder, join(folder, 'Q 10.wav')]);
  expect(stimuli.map(({ record }) => record.id)).toEqual(['answer-2', 'q-2', 'Q-10', 'Q-2-2', 'Q-10']);
  expect(stimuli[4]).toBe(stimuli[2]);
  expect(stimuli[2].record).toMatchObject({ sample_rate_hz: 44_100, speech_end_sample: 20_000 + speech.length - 1 });
});

test('a silent, unreadable or missing stimulus is refused with the cause', async () => {
  const folder = scratch();
  writeFileSync(join(folder, 'silent.wav'), encodeWav([new Int16Array(8000)], 8000));
  writeFileSync(join(folder, 'long.wav'), encodeWav([new Int16Array(8000 * 121)], 8000));
  writeFileSync(join(folder, 'text.wav'), 'hello');
  mkdirSync(join(folder, 'none'));
  const causes = {
    'silent.wav': /is silent/,
    'long.wav': /120 s/,
    'text.wav': /not an audio/,
    none: /holds no/,
    gone: /not exist/,
  };
  for (const [name, cause] of Object.entries(causes))
    await expect(loadStimuli([join(folder, name)])).rejects.toThrow(cause);
});

test('any name gives an id that is safe as a file name', async () => {
  expect(['../../etc', 'NUL', '', 'Où êtes-vous?'].map(idFrom)).toEqual([
    'etc',
    'stimulus-NUL',
    'stimulus',
    'Où-êtes-vous',
  ]);
  await fc.assert(
    fc.property(
      fc.string({ unit: 'binary', size: 'large' }),
      (name) => stimulusRecordSchema.shape.id.safeParse(idFrom(name)).success,
    ),
  );
});
