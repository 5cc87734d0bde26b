// Calibrating an audio interface, on virtual ones whose cables are known to the sample.
import { expect, test } from 'vitest';
import { RIG_NEEDS, RIG_TEST, withRig } from './support/audio/rig.ts';
import { hostStalled, scratch, turnscope } from './support/cli.ts';
import { describeWith } from './support/needs.ts';

async function calibrate(rig, flags = ['--reference-channel', 2]) {
  const outcome = await turnscope(['calibrate', '--device', 'desk', ...flags, '--json'], {
    ...rig.env,
    TURNSCOPE_HOME: scratch(),
  });
  if (outcome.stderr.includes('does not hold still')) throw hostStalled();
  return { ...outcome, found: outcome.json[0] };
}

describeWith(RIG_NEEDS, 'calibrate --device', () => {
  test('finds the delay of a cable to within 0.1 sample', RIG_TEST, () =>
    withRig(['desk'], async (rig) => {
      for (const delaySamples of [0, 1237.3, 19_201, 48_000]) {
        await rig.wire('desk:1', 'desk:1', { delaySamples });
        const { found, stderr } = await calibrate(rig);
        expect(found, stderr).toMatchObject({ sample_rate_hz: 48_000, polarity: 'normal', clipping: false });
        expect(Math.abs(found.loop_delay_samples - delaySamples)).toBeLessThan(0.1);
        expect(found.round_trip_samples).toBeGreaterThan(delaySamples);
      }
    }),
  );

  test('names a missing cable and a wrong channel, and tells what a poor cable does', RIG_TEST, () =>
    withRig(['desk'], async (rig) => {
      expect(await calibrate(rig, [])).toMatchObject({ code: 2, stderr: expect.stringContaining('cable is missing') });
      await rig.wire('desk:1', 'desk:2');
      const misplaced = await calibrate(rig, []);
      expect(misplaced).toMatchObject({ code: 2, stderr: expect.stringContaining('came back on input 2') });

      await rig.wire('desk:1', 'desk:1', { delaySamples: 100, gain: -0.5, driftPpm: 40 });
      // Uniform noise of this peak is at -50.8 dBov.
      await rig.addNoise('desk:1', 0.005, 0);
      const { found } = await calibrate(rig, []);
      expect(found.polarity).toBe('inverted');
      expect(found.gain_db).toBeCloseTo(-6, 0);
      expect(found.noise_floor_dbov).toBeCloseTo(-50.8, 0);
      expect(Math.abs(found.drift_ppm - 40)).toBeLessThan(2);
    }),
  );
});
