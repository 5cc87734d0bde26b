import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { joinSamples } from '../../audio/audio.ts';
import { Opening } from './opening.ts';
import { pilotAt } from './pilot.ts';

const [RATE_HZ, BLOCK] = [48_000, 1024];
const SETUP = { sample_rate_hz: RATE_HZ, buffer_frames: BLOCK, round_trip_samples: 0, drift_ppm: 0 };
const dueNs = (block) => ((block + 1) * BLOCK * 1e9) / RATE_HZ;

function hearing(reference, lateMs = () => 0) {
  const opening = new Opening({ ...SETUP, reference_channel: 2 });
  for (let block = 0; (block + 1) * BLOCK <= reference.length; block++)
    opening.hear(BLOCK, reference.subarray(block * BLOCK, (block + 1) * BLOCK), dueNs(block) + 1e6 * lateMs(block));
  return opening;
}

describe('with a reference channel', () => {
  const loop = (lag) => joinSamples([new Int16Array(lag), pilotAt(0, 60_000)]);
  const lags = fc.integer({ min: 0, max: 10_000 });

  test('the round trip is found, whatever the gain and polarity', async () => {
    const holds = (lag, gain) => {
      const opening = hearing(loop(lag).map((sample) => Math.round(sample * gain)));
      expect(opening.glitch).toBeUndefined();
      expect(opening.roundTripSamples).toBeCloseTo(lag, 0);
    };
    await fc.assert(fc.property(lags, fc.constantFrom(1, -1, 0.05, -8), holds), { numRuns: 10 });
  });

  test('any loss or repeat of samples, down to one, is a glitch from no later than where it was', async () => {
    const slips = fc.oneof(fc.constantFrom(-1, 1), fc.integer({ min: -5000, max: 5000 }).filter(Boolean));
    const holds = (lag, at, slip) => {
      const whole = loop(lag);
      const { glitch } = hearing(joinSamples([whole.subarray(0, at), whole.subarray(at + slip)]));
      expect(glitch.fromSample).toBeLessThanOrEqual(at);
    };
    await fc.assert(fc.property(lags, fc.integer({ min: 35_000, max: 50_000 }), slips, holds), { numRuns: 30 });
  });

  test('a device that stands still is paused, though its pilot is whole, and one whose blocks catch up is not', () => {
    const pilot = pilotAt(0, 150 * BLOCK);
    const pausesWith = (lateMs) => {
      const opening = hearing(pilot, (block) => (block >= 70 ? lateMs(block - 70) : 0));
      expect(opening.glitch).toBeUndefined();
      return opening.pauses;
    };
    expect(pausesWith(() => 250)).toEqual([70 * BLOCK]);
    expect(pausesWith((since) => Math.max(0, 250 - since * 21))).toEqual([]);
  });
});

describe('without one', () => {
  function arriving(lateMs) {
    const opening = new Opening(SETUP);
    for (let block = 0; block < 300; block++) opening.hear(BLOCK, undefined, dueNs(block) + 1e6 * lateMs(block));
    return opening.glitch;
  }

  test('a lost or inserted buffer is a glitch from no later than where it was', () => {
    for (const stepMs of [21.3, -21.3])
      expect(arriving((block) => (block >= 150 ? stepMs : 0)).fromSample).toBeLessThanOrEqual(150 * BLOCK);
  });

  test('blocks that come late and catch up are none, and nor is drift', () => {
    expect(arriving((block) => (block >= 150 ? Math.max(0, 250 - (block - 150) * 21) : 0))).toBeUndefined();
    expect(arriving((block) => block * 21.3 * 200e-6)).toBeUndefined();
  });
});
