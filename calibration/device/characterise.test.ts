import { expect, test } from 'vitest';
import { characterise } from './characterise.ts';

const WIRING = { host_api: 'ALSA', output: 'desk', input: 'desk', sample_rate_hz: 48_000, buffer_frames: 240 };
const STORED = {
  ...WIRING,
  measured_unix_ms: Date.now(),
  round_trip_samples: 1000,
  reopen_spread_samples: 480,
  drift_ppm: 0.2,
  drift_error_ppm: 0.1,
};
/** 10 cm of air are 14 samples, and the loudspeaker and microphone add 96. */
const THROUGH_AIR = { ...STORED, distance_m: 0.1, round_trip_samples: 1110 };

const device = (setup = {}, rest = {}) => ({
  setup: { ...WIRING, round_trip_samples: 0, drift_ppm: 0, beyond_ms: 0, ...setup },
  air: false,
  ...rest,
});

test('a stored round trip is taken out, with its spread over openings as the uncertainty', () => {
  const { setup, uncharacterised, uncertaintyMs } = characterise(device(), [STORED], 60);
  expect([setup.round_trip_samples, setup.drift_ppm, uncertaintyMs, uncharacterised]).toEqual([1000, 0, 10, undefined]);
});

test.each([
  ['another rate', device({ sample_rate_hz: 44_100 }), STORED],
  ['another buffer', device({ buffer_frames: 512 }), STORED],
  ['another device', device({ output: 'other' }), STORED],
  ['an old calibration', device(), { ...STORED, measured_unix_ms: 0 }],
  ['a calibration through air, for a cable', device(), THROUGH_AIR],
])('nothing is taken out after %s', (_, found, stored) => {
  const { setup, uncharacterised } = characterise(found, [stored], 60);
  expect(setup.round_trip_samples).toBe(0);
  expect(uncharacterised).toContain('calibrate --device');
});

test('through air, it takes both a calibration through air and a distance', () => {
  const inAir = (distanceM, stored) => characterise(device({}, { air: true, distanceM }), stored, 60);
  expect(inAir(1, [STORED]).uncharacterised).toContain('not calibrated');
  expect(inAir(undefined, [THROUGH_AIR]).uncharacterised).toContain('distance through air is unknown');
  const { setup, uncharacterised } = inAir(3.43, [THROUGH_AIR]);
  expect(uncharacterised).toBeUndefined();
  expect(setup.round_trip_samples).toBeCloseTo(1096, 1);
  expect(setup.beyond_ms).toBeCloseTo(20, 6);
});

test("two devices' drift is corrected, and its error grows with the call", () => {
  const two = { input: 'microphone' };
  const { setup, uncertaintyMs } = characterise(device(two), [{ ...STORED, ...two, drift_ppm: 40 }], 1000);
  expect(setup.drift_ppm).toBe(40);
  expect(uncertaintyMs).toBeCloseTo(10.1, 6);
});
