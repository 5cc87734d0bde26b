// The round trip of paths that echo.
import { expect, test } from 'vitest';
import { REFERENCE } from './support/audio/calls.ts';
import { RIG_NEEDS, RIG_TEST, withRig } from './support/audio/rig.ts';
import { hostStalled, turnscope } from './support/cli.ts';
import { describeWith } from './support/needs.ts';
import { SIPP, startSipp } from './support/peers.ts';

describeWith([...RIG_NEEDS, ...SIPP], 'calibrate --echo', () => {
  test('finds next to nothing for a SIP service on this host that returns each packet', RIG_TEST, async () => {
    const sipp = await startSipp();
    const { json } = await turnscope(['calibrate', '--echo', sipp.uri, '--repeats', 3, '--json']).finally(sipp.stop);
    expect(json[0].round_trip_ms).toBeGreaterThan(0);
    // A whole packet would be 20 ms.
    if (json[0].spread_ms > 2 && json[0].round_trip_ms >= 10) throw hostStalled();
    expect(json[0].round_trip_ms).toBeLessThan(10);
  });

  test("finds a cable's delay, without the interface's own", RIG_TEST, () =>
    withRig(['desk'], async (rig) => {
      await rig.wire('desk:1', 'desk:1', { delaySamples: 6000, gain: 0.3 });
      const { json } = await turnscope(
        ['calibrate', '--echo', 'device:desk', ...REFERENCE, '--repeats', 1, '--json'],
        rig.env,
      );
      if (json.length === 0) throw hostStalled();
      expect(json[0].bound).toBe('estimate');
      expect(Math.abs(json[0].round_trip_ms - 125)).toBeLessThan(1);
    }),
  );
});
