import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { amplitudeOf, burst, Side, speech } from '../../test/support/scene.ts';
import { Envelope } from './envelope.ts';
import { powerOfDbov } from './levels.ts';
import { noiseFloorDbov, roughFloorDbov, selectPercentile } from './noise-floor.ts';
import { soundsIn } from './sounds.ts';
import { annotateSpeech } from './speech-end.ts';

const HEADLINE = { levelDbov: -50, sustainMs: 20 };
const soundsOf = (side) => [...soundsIn(Envelope.of(side), { from: 0, to: side.samples.length }, HEADLINE)];
const endMsOf = (side) => (annotateSpeech(side).lastSample * 1000) / side.sampleRateHz;

describe('the envelope', () => {
  const pieces = fc.array(
    fc.record({ ms: fc.integer({ min: 1, max: 40 }), dbov: fc.integer({ min: -70, max: -35 }) }),
    {
      minLength: 1,
      maxLength: 12,
    },
  );
  const rate = fc.constantFrom(8000, 11_025, 16_000, 22_050, 44_100);
  const sound = (parts, sampleRateHz) => ({
    sampleRateHz,
    samples: Int16Array.from(parts.flatMap(({ ms, dbov }, seed) => [...burst(ms, seed, dbov, sampleRateHz)])),
  });
  const energy = (samples, from, to) =>
    samples.subarray(Math.max(0, from), Math.max(0, to)).reduce((sum, each) => sum + each * each, 0);

  test('finds what a search at every sample finds', async () => {
    await fc.assert(
      fc.property(pieces, rate, fc.nat(300), (parts, rateHz, from) => {
        const envelope = Envelope.of(sound(parts, rateHz));
        const { samples, window } = envelope;
        const [power, sustain] = [powerOfDbov(-50), envelope.samplesIn(10)];
        let expected: number | undefined;
        for (let at = from, run = 0; at < samples.length && expected === undefined; at++) {
          run = energy(samples, at - window + 1, at + 1) > power * window ? run + 1 : 0;
          if (run === sustain) expected = at - sustain + 1;
        }
        expect(envelope.nextSustained(from, samples.length, power, sustain)).toBe(expected);
      }),
      { numRuns: 60 },
    );
  });

  test('gives the power of any stretch, also past the ends', async () => {
    await fc.assert(
      fc.property(pieces, rate, fc.integer({ min: -200, max: 3000 }), fc.nat(2000), (parts, rateHz, from, length) => {
        const envelope = Envelope.of(sound(parts, rateHz));
        const to = from + length + 1;
        expect(envelope.power(from, to)).toBe(energy(envelope.samples, from, to) / (to - from));
      }),
    );
  });

  test('holds full scale without overflow', () => {
    expect(Envelope.of({ sampleRateHz: 8000, samples: new Int16Array(400).fill(-32768) }).power(0, 400)).toBe(2 ** 30);
  });
});

describe('an onset', () => {
  test('lies on the exact sample, wherever any grid falls', async () => {
    await fc.assert(
      fc.property(fc.nat(400), fc.constantFrom(8000, 11_025, 48_000), (offset, rateHz) => {
        const [side, sound] = [new Side(300, rateHz), burst(100, 1, -20, rateHz)];
        side.samples.set(sound, offset);
        expect(soundsOf(side)).toEqual([{ from: offset, to: offset + sound.length }]);
      }),
    );
  });

  test('is not moved by single samples over the threshold (mistake 2)', () => {
    const side = new Side(500);
    side.samples.set(burst(200, 1), 2000);
    for (const at of [1000, 1950, 1975, 1995]) side.samples[at] = 2 * amplitudeOf(-50);
    expect(soundsOf(side)[0].from).toBe(2000);
  });

  test('needs its level for the whole sustain time', () => {
    const side = new Side(500);
    side.add(100, burst(12, 1));
    side.add(300, burst(25, 2));
    expect(soundsOf(side).map(({ from }) => from)).toEqual([2400]);
  });
});

describe('a speech end', () => {
  test.for([0, 30, 500])('is the last sample of speech, with %i ms of silence after it (mistake 1)', async (tailMs) => {
    const clip = await speech('help-with');
    const side = new Side(clip.length / 8 + tailMs);
    expect(side.add(0, clip) - endMsOf(side)).toBeCloseTo(0, 0);
  });

  test('is not moved by noise whose single samples pass the threshold (mistake 2)', () => {
    const side = new Side(2000);
    const endMs = side.add(500, burst(700, 1));
    side.addNoise(-50, 2);
    expect(Math.abs(endMsOf(side) - endMs)).toBeLessThan(0.5);
  });

  test.for([
    [60, 60],
    [400, 120],
  ])('follows a faint decay of %i ms for %i ms', ([decayMs, followedMs]) => {
    const side = new Side(3000);
    const endMs = side.add(1000, burst(500, 1));
    side.add(1500, burst(decayMs, 2, -60));
    expect(Math.abs(endMsOf(side) - endMs - followedMs)).toBeLessThan(1);
  });

  test('is missing from a silent clip', () => {
    expect(annotateSpeech(new Side(500))).toBeUndefined();
  });
});

describe('a noise floor', () => {
  test('is the nearest-rank percentile', async () => {
    await fc.assert(
      fc.property(fc.array(fc.nat(50), { minLength: 1 }), fc.integer({ min: 1, max: 100 }), (values, rank) => {
        const sorted = values.toSorted((a, b) => a - b);
        expect(selectPercentile(Float64Array.from(values), rank)).toBe(
          sorted[Math.ceil((rank * values.length) / 100) - 1],
        );
      }),
    );
  });

  test('is the level between the words', () => {
    const side = new Side(1000);
    side.add(0, burst(150, 1, -60));
    side.add(150, burst(850, 2, -20));
    expect(noiseFloorDbov(Envelope.of(side), [{ from: 0, to: 8000 }], 10)).toBeCloseTo(-60, 0);
  });

  test('counts the time before a stream starts as silence', () => {
    const envelope = Envelope.of({ sampleRateHz: 8000, samples: burst(1000, 1) });
    expect(roughFloorDbov(envelope, { from: 0, to: 8000 })).toBe(-20);
    expect(roughFloorDbov(envelope, { from: -4000, to: 8000 })).toBe(-120);
  });
});
