// Whole runs through the command line: behind a trunk, to lines that echo, and under bad networks.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import tls from 'node:tls';
import { inflateRawSync } from 'node:zlib';
import { unzipSync } from 'fflate';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { PROFILE_NAMES } from '../engine/network/profiles.ts';
import { rtpPacket } from '../engine/rtp/packet.ts';
import { percentile } from '../engine/statistics.ts';
import { expectTrue, QUICK, reported, truthsOf } from './support/calls.ts';
import { hostStalled, requireUnstalled, scratch, start, turnscope, withResponder } from './support/cli.ts';
import { describeWith } from './support/needs.ts';
import { makeCertificate } from './support/peers/certificate.ts';
import { freePorts } from './support/peers/daemon.ts';
import { BARESIP, SIPP, startBaresip, startSipp, startTrunk, TRUNK } from './support/peers.ts';
import { speech } from './support/scene.ts';
import { dial, dialerTo, SLOW } from './support/sip-calls.ts';
import { behindRelay, turnErrors } from './support/turn-errors.ts';

const SHORT = ['--answer', 'short-answer', '--json'];

/** Stands in front of a trunk's TLS port, and keeps what passes in the clear, to learn what the secrets were. */
async function tapInto(t, trunk) {
  const { caFile, certificateFile } = makeCertificate(scratch());
  const [identity, tap] = [readFileSync(certificateFile), { caFile, text: '' }];
  const server = tls.createServer({ cert: identity, key: identity }, (near) => {
    const far = tls.connect({ host: '127.0.0.1', port: trunk.port + 1, ca: readFileSync(trunk.caFile) });
    for (const side of [near, far]) {
      side.on('error', () => {}).on('data', (bytes) => (tap.text += bytes));
    }
    near.pipe(far).pipe(near);
  });
  t.onTestFinished(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(tap, { port: server.address().port });
}

/** Every file under a folder, with what is packed inside a bundle or a page. */
function contentsOf(folder) {
  const unpacked = (name, bytes) => {
    if (name.endsWith('.zip'))
      return Object.entries(unzipSync(bytes)).flatMap(([inner, data]) => unpacked(inner, Buffer.from(data)));
    const parts = [...(name.endsWith('.html') ? String(bytes).matchAll(/type="text\/plain" id="[^"]+">([^<]+)/g) : [])];
    return [
      bytes,
      ...parts.flatMap(([, text]) => text.split(' ').map((part) => inflateRawSync(Buffer.from(part, 'base64')))),
    ];
  };
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .flatMap(({ parentPath, name }) => unpacked(name, readFileSync(join(parentPath, name))));
}

describeWith([...TRUNK, ...BARESIP, ...SIPP], 'with real peers', () => {
  let [trunk, phone, sipp] = [];
  beforeAll(async () => {
    [trunk, phone, sipp] = await Promise.all([startTrunk(), startBaresip(), startSipp()]);
  });
  afterAll(() => Promise.all([trunk, phone, sipp].map((peer) => peer?.stop())));

  test.concurrent('a run over TLS and SRTP is true, and it and its exports hold no secret', (t) =>
    withResponder(SHORT, async (line, responder) => {
      const [tap, folder] = [await tapInto(t, trunk), scratch()];
      const out = join(folder, 'run');
      const target = trunk.through(JSON.parse(line).address, 'tls').replace(/:\d+;/, `:${tap.port};`);
      const account = ['--user', 'caller', '--ca', tap.caFile, '--header', `X-Pin: \${PIN}`];
      const env = { TURNSCOPE_SIP_PASSWORD: trunk.password, PIN: 'open-sesame' };
      const { json, stderr } = await turnscope(
        ['measure', target, ...QUICK, ...account, '--turns', 3, '--out', out],
        env,
      );
      const exports = ['html', 'json', 'csv', 'md', 'wav', 'zip'].flatMap((type) => [
        '--out',
        join(folder, `report.${type}`),
      ]);
      expect((await turnscope(['export', out, ...exports])).code).toBe(0);

      const found = (pattern) => [...new Set([...tap.text.matchAll(pattern)].map(([, secret]) => secret))];
      const [digests, keys] = [found(/response="(\w+)"/g), found(/inline:([\w+/]+)/g)];
      expect([digests.length > 0, keys.length > 1, tap.text.includes(env.PIN)]).toEqual([true, true, true]);
      const rawKeys = keys.map((key) => Buffer.from(key, 'base64').subarray(0, 16));
      const secrets = [
        ...Object.values(env),
        ...digests,
        ...keys,
        ...rawKeys,
        ...rawKeys.map((key) => key.toString('hex')),
      ];
      const contents = [...contentsOf(folder), Buffer.from(stderr)];
      // The capture, its copy in the bundle, and the ladder of the page.
      expect(contents.filter((bytes) => bytes.includes('inline:****')).length).toBeGreaterThanOrEqual(3);
      expect(secrets.filter((secret) => contents.some((bytes) => bytes.includes(secret)))).toEqual([]);

      // The relay's own time is in the figure, and on a busy host that can be long.
      const { ingressMs } = await turnErrors(out, json, behindRelay(out, truthsOf(responder)));
      expect(json[0].results.discard_reasons.call_failed).toBeUndefined();
      expect(Math.min(...ingressMs)).toBeGreaterThan(-1);
      if (Math.min(...ingressMs) > 5) throw hostStalled();
    }));

  test.concurrent.for(['SIPp', 'baresip'])('%s, which only echoes, gives no latency', async (name) => {
    const target = name === 'SIPp' ? sipp.uri : phone.uri('plain');
    const flags = ['--turns', 2, '--timeout', 1000, '--greeting-wait', 200, '--no-calibrate', '--json'];
    const { code, json } = await turnscope(['measure', target, ...flags]);
    const judged = json[0].measurements.filter(({ discard_reason }) => discard_reason !== 'tx_pacing_deviation');
    if (judged.length === 0) throw hostStalled();
    expect(code).toBe(1);
    for (const turn of judged)
      expect(turn).toMatchObject({ discard_reason: 'onset_not_found', flags: expect.arrayContaining(['echo']) });
  });

  test.concurrent('a wrong password is said in words, and its turns are counted', async () => {
    const flags = [...QUICK, '--user', 'caller', '--turns', 2];
    const { code, json, stderr } = await turnscope(['measure', trunk.uri('a'), ...flags], {
      TURNSCOPE_SIP_PASSWORD: 'wrong',
    });
    expect([code, json[0].results.discard_reasons]).toEqual([1, { call_failed: 2 }]);
    expect(stderr).toContain('The password for "caller" was not accepted');
  });
});

describe.concurrent('a run', () => {
  test('under all the profiles has a report for each, true to its own packets', () =>
    withResponder([...SHORT, '--delay', '353,457,613'], async (line, responder) => {
      const out = join(scratch(), 'run');
      const flags = ['--profile', PROFILE_NAMES.join(), '--concurrency', 7, '--turns', 3, '--out', out];
      const { json } = await turnscope(['measure', JSON.parse(line).address, ...QUICK, ...flags]);
      expect(json.map(({ measurement }) => measurement.network_profile)).toEqual(PROFILE_NAMES);
      const { ingressMs, boundMarginsMs } = await turnErrors(out, json, truthsOf(responder));
      if (ingressMs.length < 5) throw hostStalled();
      expect(percentile(ingressMs.map(Math.abs), 50)).toBeLessThan(1);
      expect(Math.min(...ingressMs, ...boundMarginsMs)).toBeGreaterThan(-1);
    }));

  test('does not take a stray stream from the same host for the reply', (t) =>
    withResponder([...SHORT, '--dtx', '--delay', 1000], async (line, responder) => {
      const [out, port, stray] = [join(scratch(), 'run'), await freePorts(2), createSocket('udp4')];
      t.onTestFinished(() => stray.close());
      const flags = ['--rtp-ports', `${port}-${port + 1}`, '--turns', 1, '--out', out];
      const run = start(['measure', JSON.parse(line).address, ...QUICK, ...flags]);
      const events = () => readFileSync(join(out, 'calls/0001.events.jsonl'), 'utf8');
      await vi.waitFor(() => expect(events()).toContain('turn_start'), SLOW);
      for (let sequence = 0; sequence < 40; sequence++) {
        const fields = { marker: false, payloadType: 0, sequence, timestamp: 160 * sequence, ssrc: 9 };
        stray.send(rtpPacket(fields, Buffer.alloc(160, '\x10\x90\x91', 'latin1')), port, '127.0.0.1');
        await sleep(20);
      }
      expectTrue((await run.done).json[0], truthsOf(responder), 20);
      if (!events().includes('stray_port')) throw hostStalled();
    }));

  test('can wait for an agent that dials out', async (t) => {
    const reply = await speech('short-answer');
    const run = start(['measure', 'sip:bench@127.0.0.1:0', '--take-call', ...QUICK, '--timeout', 30_000, '--turns', 1]);
    t.onTestFinished(() => run.child.kill());
    const address = await vi.waitFor(() => /Waiting for a call to (\S+)/.exec(run.output.stderr)[1], SLOW);
    const agent = await dial(t, dialerTo(t, address));
    const hasHeardAll = () =>
      agent.loudMs() > 0 && !agent.sounds.slice(-15).some(({ samples }) => samples.some((one) => one > 100));
    await vi.waitUntil(hasHeardAll, SLOW);
    agent.line.play(reply);
    const { json, code } = await run.done;
    requireUnstalled(json[0]);
    expect([code, json[0].results.discard_reasons]).toEqual([0, {}]);
    expect(reported(json[0])[0].ingress_ms.headline).toBeGreaterThan(300);
  });
});
