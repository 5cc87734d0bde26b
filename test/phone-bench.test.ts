// The phone bench, with baresip as the phone and a virtual interface wired to its handset.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { REFERENCE } from './support/audio/calls.ts';
import { startPhone, withHandset } from './support/audio/phone.ts';
import { RIG_NEEDS, RIG_TEST } from './support/audio/rig.ts';
import { reported } from './support/calls.ts';
import { hostStalled, requireUnstalled, scratch, start } from './support/cli.ts';
import { describeWith } from './support/needs.ts';
import { BARESIP } from './support/peers.ts';

/** Runs the bench to its end, and starts the phone on the settings that it shows. `told` sees each line on the way. */
function runBench(flags, phoneSetup, told = () => {}) {
  return withHandset(async (rig) => {
    const env = { ...rig.env, TURNSCOPE_SIP_PASSWORD: 'bench-test' };
    const bench = start(['bench', 'desk', '--listen', 'sip:127.0.0.1:0', ...REFERENCE, ...flags, '--json'], env);
    let phone = { stop() {} };
    try {
      for await (const line of createInterface({ input: bench.child.stdout })) {
        const event = JSON.parse(line);
        if (event.type === 'waiting') phone = await startPhone(rig, { port: event.port, ...phoneSetup });
        await told(event, rig);
      }
      const outcome = await bench.done;
      if (outcome.stderr.includes('keeps losing samples')) throw hostStalled();
      return outcome;
    } finally {
      bench.child.kill();
      await phone.stop();
    }
  });
}

describeWith([...RIG_NEEDS, ...BARESIP], 'the phone bench', () => {
  test('sees 100 ms put into one direction in mid-call, in that direction alone', RIG_TEST, async () => {
    const cables = [
      ['desk:1', 'handset:1'],
      ['handset:1', 'desk:1'],
    ];
    const flags = ['--call', '--user', 'desk', '--repeats', 3, '--turns', 0];
    const { code, json, stderr } = await runBench(flags, { password: 'bench-test' }, async (event, rig) => {
      if (event.status === 'reported' && cables.length > 0) await rig.wire(...cables.shift(), { delaySamples: 4800 });
    });
    expect(code, stderr).toBe(0);
    const record = json.at(-1);
    expect(record).toMatchObject({ bound: 'estimate', codec: 'PCMU', phone: expect.stringContaining('baresip') });

    const [before, sendLater, bothLater] = record.repeats.filter(({ status }) => status === 'reported');
    const moved = (from, to, way) => to[way].low_ms - from[way].low_ms;
    const missesMs = [
      moved(before, sendLater, 'send') - 100,
      moved(before, sendLater, 'receive'),
      moved(sendLater, bothLater, 'send'),
      moved(sendLater, bothLater, 'receive') - 100,
    ];
    // A stall leaves whole packets more in the phone's own buffers, and its delay has then really changed.
    const byPackets = (ms) => Math.abs(ms) > 15 && Math.abs(ms - 20 * Math.round(ms / 20)) < 5;
    const stalled = record.repeats.length > 3 || missesMs.some(byPackets);
    const worstMs = Math.max(...missesMs.map(Math.abs));
    if (stalled && worstMs >= 5) throw hostStalled();
    expect(worstMs, missesMs.join()).toBeLessThan(5);
  });

  test("takes the phone's call, and reports one conversation at both points", RIG_TEST, async () => {
    const out = join(scratch(), 'bench');
    const { code, json, stderr } = await runBench(['--repeats', 1, '--turns', 1, '--out', out], { dials: true });
    expect(code, stderr).toBe(0);
    const [record, rtp, audio] = json.slice(-3);
    requireUnstalled(audio);
    expect(JSON.parse(readFileSync(join(out, 'bench.json'), 'utf8'))).toEqual(record);
    expect(audio).toMatchObject({ measurement: { reference_point: 'endpoint-audio' }, results: { bound: 'estimate' } });
    expect(rtp).toMatchObject({ measurement: { captured_at: 'agent' }, results: { n_reported: 1 } });

    const [atAudio, atRtp] = [audio, rtp].map((report) => reported(report)[0].ingress_ms.headline);
    // The responder's first delay. It is late only if the host was.
    if (atRtp > 458) throw hostStalled();
    expect(atRtp).toBeGreaterThan(456);
    // The points differ by the phone. Each opening of a device holds the rig up, which adds to the phone's buffers.
    expect(atAudio - atRtp).toBeGreaterThan(record.total_ms / 2);
    if (atAudio - atRtp > record.total_ms + 300) throw hostStalled();
  });
});
