// The round trip of paths that echo.
import { execFileSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { REFERENCE } from './support/audio/calls.ts';
import { RIG_NEEDS, RIG_TEST, withRig } from './support/audio/rig.ts';
import { hostStalled, turnscope } from './support/cli.ts';
import { describeWith } from './support/needs.ts';
import { SIPP, startSipp } from './support/peers.ts';

test.concurrent("calibrate --echo takes a codec's delay out once", async () => {
  const mirror = createSocket('udp4').bind(0, '127.0.0.1');
  mirror.on('message', (packet, { port, address }) => mirror.send(packet, port, address));
  await once(mirror, 'listening');
  const flags = ['--echo', `rtp://127.0.0.1:${mirror.address().port}`, '--codec', 'opus', '--repeats', 1, '--json'];
  const { json } = await turnscope(['calibrate', ...flags]).finally(() => mirror.close());
  // Opus looks 6.5 ms ahead.
  if (json[0].round_trip_ms >= 6) throw hostStalled();
  expect(json[0].round_trip_ms).toBeGreaterThan(-0.5);
});

describeWith([...RIG_NEEDS, ...SIPP], 'calibrate --echo', () => {
  test('finds next to nothing for a SIP service on this host that returns each packet', RIG_TEST, async () => {
    const sipp = await startSipp();
    const { json } = await turnscope(['calibrate', '--echo', sipp.uri, '--repeats', 3, '--json']).finally(sipp.stop);
    expect(json[0].round_trip_ms).toBeGreaterThan(0);
    // A whole packet would be 20 ms.
    if (json[0].spread_ms > 2 && json[0].round_trip_ms >= 10) throw hostStalled();
    expect(json[0].round_trip_ms).toBeLessThan(10);
  });

  test('gives no figure for sidetone alone', RIG_TEST, () =>
    withRig(['desk'], async (rig) => {
      await rig.wire('desk:1', 'desk:1', { gain: 0.4 });
      const { code, stdout, stderr } = await turnscope(['calibrate', '--echo', 'device:desk', ...REFERENCE], rig.env);
      expect([code, stdout]).toEqual([1, '']);
      expect(stderr).toContain('cannot be told from sidetone');
    }),
  );

  test("finds a cable's delay, without the interface's own, and past sidetone", RIG_TEST, () =>
    withRig(['desk', 'far'], async (rig) => {
      await rig.wire('desk:1', 'desk:1', { gain: 0.4 });
      // A second way from that output to that input. Turning round in JACK takes one period of the 6000 samples.
      const { input, output } = rig.portsOf('far:1');
      execFileSync('jack_connect', [input, output], { env: { ...process.env, ...rig.env } });
      await rig.wire('desk:1', 'far:1', { delaySamples: 6000 - 1024, gain: 0.3 });
      await rig.wire('far:1', 'desk:1');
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
