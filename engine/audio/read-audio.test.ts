import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratch } from '../../test/support/cli.ts';
import { describeWith } from '../../test/support/needs.ts';
import { correlate, peakOf } from './correlate.ts';
import { decodeAudio } from './read-audio.ts';
import { resample } from './resample.ts';
import { encodeWav } from './wav.ts';

const RATE_HZ = 16_000;
const chirp = (start) =>
  Int16Array.from({ length: RATE_HZ }, (_, n) => (n < start ? 0 : 9000 * Math.sin((n - start) ** 2 / 3e4)));
const channels = [chirp(1000), chirp(5000)];
const plain = Buffer.from(encodeWav(channels, RATE_HZ));
const dataAt = plain.indexOf('data');

function edited(edit) {
  const bytes = Buffer.from(plain);
  return edit(bytes) instanceof Uint8Array ? edit(Buffer.from(plain)) : bytes;
}

function converted(options, file) {
  const path = join(scratch(), file);
  execFileSync('ffmpeg', ['-v', 'error', '-i', '-', ...options.split(' '), path], { input: plain });
  return readFileSync(path);
}

async function refusal(bytes) {
  return decodeAudio(bytes, 'x').then(
    () => 'read',
    (error) => (error.name === 'InputError' ? error.message : Promise.reject(error)),
  );
}

test.for([
  ['as written', () => {}],
  ['with a length of 0', (bytes) => bytes.fill(0, 4, 8).writeUInt32LE(0, dataAt + 4)],
  ['with a length of −1', (bytes) => bytes.writeInt32LE(-1, dataAt + 4)],
  ['with a length past its end', (bytes) => bytes.writeUInt32LE(0x7fff_f000, dataAt + 4)],
  ['with a tag after the sound', (bytes) => Buffer.concat([bytes, Buffer.from('LIST\x04\0\0\0INFO')])],
  [
    'with an odd chunk first',
    (bytes) => Buffer.concat([bytes.subarray(0, 12), Buffer.from('note\x01\0\0\0a\0'), bytes.subarray(12)]),
  ],
])('a WAV file %s gives its samples', async ([, edit]) => {
  expect(await decodeAudio(edited(edit), 'x')).toEqual({ format: 'WAV', sampleRateHz: RATE_HZ, channels });
});

describeWith(['ffmpeg'], 'files that ffmpeg writes', () => {
  test.concurrent.for([
    ...['u8', 's24le', 's32le', 'f32le', 'f64le', 'alaw', 'mulaw'].map((kind) => [`-c:a pcm_${kind}`, 'a.wav']),
    ['-rf64 always', 'a.wav'],
    ['-sample_fmt s32', 'a.flac'],
    ['-ar 44100', 'a.mp3'],
    ['-b:a 96k', 'a.opus'],
  ])('%s %s keeps level and timing', async ([options, file]) => {
    const sound = await decodeAudio(converted(options, file), file);
    expect(sound.channels).toHaveLength(2);
    for (const [index, samples] of sound.channels.entries()) {
      const heard = await resample({ samples, sampleRateHz: sound.sampleRateHz }, RATE_HZ);
      const { lag, value } = peakOf(correlate(channels[index].subarray(100), heard.samples));
      expect(Math.abs(lag - 100)).toBeLessThan(0.25);
      expect(value / correlate(channels[index], channels[index])[0]).toBeCloseTo(1, 0.8);
    }
  });

  test('an MP3 with one channel gives one', async () => {
    expect((await decodeAudio(converted('-ac 1', 'a.mp3'), 'x')).channels).toHaveLength(1);
  });

  test.for([
    ['-c:a adpcm_ima_wav', 'a.wav', /IMA ADPCM/],
    ['-c:a libvorbis', 'a.ogg', /Ogg Vorbis/],
    ['-c:a aac', 'a.m4a', /M4A/],
  ])('%s is refused by name', async ([options, file, words]) => {
    expect(await refusal(converted(options, file))).toMatch(words);
  });

  test.for(['a.flac', 'a.mp3', 'a.opus'])('damage in %s is refused, or moves nothing', async (file) => {
    const bytes = converted('-page_duration 100000', file);
    const { length } = (await decodeAudio(bytes, 'x')).channels[0];
    for (const share of [0.3, 0.4, 0.5]) {
      const from = Math.floor(bytes.length * share);
      const damaged = Buffer.from(bytes).fill(0, from, from + 1500);
      if ((await refusal(damaged)) === 'read')
        expect((await decodeAudio(damaged, 'x')).channels[0].length).toBe(length);
    }
  });
});

test('what is no audio is refused with the cause', async () => {
  expect(await refusal(new Uint8Array())).toMatch(/is empty/);
  expect(await refusal(Buffer.from('<html>'))).toMatch(/not an audio file/);
  expect(await refusal(plain.subarray(0, 30))).toMatch(/cut short/);
  expect(await refusal(plain.subarray(0, dataAt + 8))).toMatch(/no samples/);
  expect(await refusal(edited((bytes) => bytes.writeUInt32LE(1, 24)))).toMatch(/rate as 1 Hz/);
});

test('any damage to a WAV header gives sound or a plain refusal', async () => {
  const changes = fc.array(fc.tuple(fc.nat(dataAt + 8), fc.nat(255)), { maxLength: 4 });
  await fc.assert(
    fc.property(changes, async (edits) => {
      const bytes = Buffer.from(plain.subarray(0, 400));
      for (const [at, value] of edits) bytes[at] = value;
      expect(await refusal(bytes)).toMatch(/^(read|x )/);
    }),
    { numRuns: 500 },
  );
});

test.for([8000, 22_050, 48_000])('resampling to %i Hz adds no shift, and ends where the input does', async (rateHz) => {
  const tone = (rate, length) => Int16Array.from({ length }, (_, n) => 9000 * Math.sin((2 * Math.PI * 997 * n) / rate));
  const { samples } = await resample({ sampleRateHz: RATE_HZ, samples: tone(RATE_HZ, 12 * RATE_HZ + 1) }, rateHz);
  expect(samples).toHaveLength(12 * rateHz + 1);
  const exact = tone(rateHz, samples.length);
  expect(samples.subarray(0, -200).findIndex((sample, n) => n > 200 && Math.abs(sample - exact[n]) > 4)).toBe(-1);
});
