import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { resample } from './resample.ts';

test('a pulse stays at its instant at any rate, whatever was converted before it', async () => {
  const rate = fc.constantFrom(8000, 16_000, 44_100, 48_000);
  const property = fc.property(rate, rate, fc.integer({ min: 5, max: 95 }), async (fromHz, toHz, atTenMs) => {
    const pulse = (index) => 20_000 * Math.exp(-(((index / fromHz - atTenMs / 100) * 1000) ** 2));
    const audio = {
      sampleRateHz: fromHz,
      samples: Int16Array.from({ length: fromHz + atTenMs }, (_, at) => pulse(at)),
    };
    const { samples } = await resample(audio, toHz);
    expect(samples.indexOf(Math.max(...samples))).toBe((atTenMs * toHz) / 100);
    expect((await resample(audio, toHz)).samples.join()).toBe(samples.join());
  });
  await fc.assert(property, { numRuns: 12 });
});
