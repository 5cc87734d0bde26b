import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeWith } from '../../test/support/needs.ts';
import { bytesOf, joinSamples } from './audio.ts';
import { CODECS, codecNamed } from './codecs.ts';
import { correlate, peakOf } from './correlate.ts';

const ffmpeg = (from, to, input) =>
  Uint8Array.from(execFileSync('ffmpeg', `-v error ${from} -i - ${to} -`.split(' '), { input }));
const same = (ours, theirs) => expect(Buffer.compare(ours, theirs)).toBe(0);
const chirp = (length, peak) => Int16Array.from({ length }, (_, n) => peak * Math.sin((n * n * 1.4) / length));
const [noise] = await fc.sample(fc.int16Array({ minLength: 8000, maxLength: 8000 }), 1);

describeWith(['ffmpeg'], 'beside ffmpeg', () => {
  test.for([
    ['pcmu', 'mulaw'],
    ['pcma', 'alaw'],
  ])('%s decodes every byte alike', async ([name, format]) => {
    const codes = Uint8Array.from({ length: 256 }, (_, code) => code);
    same(bytesOf((await CODECS[name].load()).decoder().decode(codes)), ffmpeg(`-f ${format}`, '-f s16le', codes));
  });

  test('G.722 matches bit for bit, from silence to overload', async () => {
    const square = Int16Array.from({ length: 4000 }, (_, n) => (n & 64 ? 32767 : -32768));
    const sound = joinSamples([
      new Int16Array(800),
      chirp(8000, 40),
      chirp(16_000, 32_000),
      noise,
      square,
      chirp(4000, 900),
    ]);
    const codec = await CODECS.g722.load();
    const encoder = codec.encoder();
    const coded = Buffer.concat([encoder.encode(sound.subarray(0, 320)), encoder.encode(sound.subarray(320))]);
    same(coded, ffmpeg('-f s16le -ar 16000', '-f g722', bytesOf(sound)));
    const anyBytes = Buffer.concat([coded, bytesOf(noise)]);
    same(bytesOf(codec.decoder().decode(anyBytes)), ffmpeg('-f g722', '-f s16le', anyBytes));
  });
});

test.for(['pcmu', 'pcma'])('%s keeps every sample within half a step', async (name) => {
  const codec = await CODECS[name].load();
  const all = Int16Array.from({ length: 65_536 }, (_, index) => index - 32_768);
  const back = codec.decoder().decode(codec.encoder().encode(all));
  expect(all.filter((sample, index) => Math.abs(back[index] - sample) > Math.abs(sample) / 32 + 8)).toHaveLength(0);
});

test.for(Object.values(CODECS))('$name delays sound by its stated time', async ({ load, sampleRateHz, delayMs }) => {
  const codec = await load();
  const [encoder, decoder, sound] = [codec.encoder(), codec.decoder(), chirp(sampleRateHz, 8000)];
  const frame = sampleRateHz / 50;
  const frames = Array.from({ length: 50 }, (_, n) => sound.subarray(n * frame, (n + 1) * frame));
  const heard = joinSamples(frames.map((samples) => decoder.decode(encoder.encode(samples))));
  expect(Math.abs((peakOf(correlate(sound, heard)).lag * 1000) / sampleRateHz - delayMs)).toBeLessThan(0.07);
});

test.for(Object.values(CODECS))('$name decodes any bytes to the length that it announces', async (row) => {
  const decoder = (await row.load()).decoder();
  await fc.assert(
    fc.property(fc.uint8Array({ maxLength: 200, size: 'max' }), (payload) => {
      const target = new Int16Array(2000).fill(7);
      const count = decoder.decodeInto(Uint8Array.of(9, ...payload, 9), 1, payload.length + 1, target, 1);
      expect([count, target[0], target[count + 1]]).toEqual([row.sampleCount(payload), 7, 7]);
    }),
  );
});

test('names from an SDP match in any case', () => {
  expect(['PCMU', 'OPUS', 'g722', 'AMR'].map((name) => codecNamed(name)?.name)).toEqual([
    'pcmu',
    'opus',
    'g722',
    undefined,
  ]);
});
