// Other people's captures, from the file to the figures.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { SrtpStream } from '../engine/rtp/srtp.ts';
import { newKey, SRTP_SUITES } from '../engine/rtp/srtp-keys.ts';
import { scratch, turnscope } from './support/cli.ts';
import { analysed, conversation, expectWaits, saved, WAITS_MS, wireCall } from './support/known-call.ts';
import { describeWith } from './support/needs.ts';
import { captureBytes, captureRecords, LINKS } from './support/pcap.ts';
import { Side, tones } from './support/scene.ts';
import { mediaOf, packetsOf, rtpOf, signallingOf } from './support/wire-call.ts';

const call = await wireCall();
const { onsetsMs } = await conversation();
const OTHER_WAITS_MS = [1210, 305];
const other = await wireCall({ waitsMs: OTHER_WAITS_MS });
const changed = (caller, agent = {}, base = call) => ({
  caller: { ...base.caller, ...caller },
  agent: { ...base.agent, ...agent },
});
const overIpv6 = changed({ host: '2001:db8::a' }, { host: '2001:db8::b' });
const of = (packets, layout, options) => analysed(saved(captureBytes(packets, layout)), options);
const each = (party, change) => ({ packets: party.packets.map((rtp, index) => ({ ...rtp, ...change(rtp, index) })) });

describe('the file', () => {
  test.for(Object.keys(LINKS).filter((link) => link !== 'Wi-Fi'))('may have %s frames', async (link) => {
    for (const version of [call, overIpv6]) expectWaits(await of(packetsOf(version), { link }));
  });

  test.for(['pcap', 'pcap-ns', 'pcapng'])('may be %s in either byte order, and gzipped', async (format) => {
    expectWaits(await of(packetsOf(call), { format, bigEndian: true }));
    expectWaits(await analysed(saved(gzipSync(captureBytes(packetsOf(call), { format })), 'call.wav')));
  });

  test('may hold fragments, of IPv4 or IPv6', async () => {
    for (const version of [call, overIpv6]) expectWaits(await of(packetsOf(version), { fragmentBytes: 104 }));
  });

  test('may hold VXLAN', async () => {
    const header = Buffer.of(8, 0, 0, 0, 0, 0, 1, 0);
    const mirrored = packetsOf(call).map((sent) => {
      const payload = Buffer.concat([header, captureRecords([sent]).subarray(16)]);
      return { atMs: sent.atMs, from: '203.0.113.1:50000', to: '203.0.113.2:4789', payload };
    });
    expectWaits(await of(mirrored));
  });

  test('may be appended to itself', async () => {
    expectWaits(await analysed(saved(Buffer.concat([captureBytes(packetsOf(call)), captureRecords(packetsOf(call))]))));
  });

  test.for([150, -400, 3_600_000])(
    'may have its clock stepped by %i ms in a wait, also once it is kept',
    async (byMs) => {
      const before = packetsOf(call).filter(({ atMs }) => atMs < onsetsMs[1] - 400);
      const after = packetsOf(call).flatMap((sent) =>
        sent.atMs < onsetsMs[1] - 400 ? [] : { ...sent, atMs: sent.atMs + byMs },
      );
      const path = saved(Buffer.concat([captureBytes(before), captureRecords(after)]));
      for (const options of [{}, { out: join(scratch(), 'run') }]) {
        const result = await analysed(path, options);
        expectWaits(result);
        expect(result.reports[0].notes.join()).toContain(`stepped by ${byMs} ms`);
      }
    },
  );

  test('may lack the end of a question, which is then in doubt or has no figure', async () => {
    const t0Ms = onsetsMs[1] - WAITS_MS[1];
    const lacking = (ms) =>
      of(packetsOf(changed({ packets: call.caller.packets.filter(({ atMs }) => atMs < t0Ms - ms || atMs > t0Ms) })));
    expectWaits(await lacking(500), [WAITS_MS[0], 'no_tx_speech_end']);
    const [, { figure, t0_uncertainty_ms }] = (await lacking(120)).turns;
    expect(t0_uncertainty_ms).toBeGreaterThanOrEqual(figure.ingress_ms - WAITS_MS[1]);
  });

  test('may hold every packet twice, and other traffic', async () => {
    const copies = packetsOf(call).map((sent) => ({ ...sent, atMs: sent.atMs + 0.3 }));
    const noise = copies.map(({ atMs }, id) => ({
      atMs,
      from: `203.0.113.1:${1024 + (id % 5)}`,
      to: '192.0.2.10:53',
      payload: Buffer.from(call.agent.packets[100].payload.subarray(id % 100)),
    }));
    const result = await of([...packetsOf(call), ...copies, ...noise]);
    expectWaits(result);
    expect(result.reasons).toEqual([]);
  });

  test.for([
    ['pcap', (bytes) => bytes],
    ['pcapng', (bytes) => bytes],
    ['pcap', gzipSync],
  ])('may be %s that is cut short, and says so', async ([format, packed]) => {
    const bytes = packed(captureBytes(packetsOf(call), { format }));
    const result = await analysed(saved(bytes.subarray(0, -5001)));
    expectWaits(result);
    expect(result.reports[0].notes.join()).toMatch(/ends in the middle of a packet/);
  });
});

describeWith(['editcap', 'mergecap'], "Wireshark's own tools", () => {
  test('write a file of two interfaces and stamp resolutions that reads the same', async () => {
    const [sent, received] = [true, false].map((wanted) =>
      packetsOf(call).filter(({ from }) => from.startsWith(call.caller.host) === wanted),
    );
    const parts = [captureBytes(sent, { format: 'pcap-ns' }), captureBytes(received, { link: 'cooked v2' })];
    const merged = join(scratch(), 'merged');
    execFileSync('mergecap', ['-w', merged, ...parts.map((bytes) => saved(bytes))]);
    execFileSync('editcap', ['-a', '5:A comment', merged, `${merged}.pcapng`]);
    expectWaits(await analysed(`${merged}.pcapng`));
  });
});

describe('the calls', () => {
  test.for([
    ['pcma', 8000, 0.25],
    ['g722', 16_000, 2],
    ['opus', 16_000, 12],
  ])('may be in %s', async ([codec, sampleRateHz, toleranceMs]) => {
    expectWaits(await of(packetsOf(await wireCall({ codec, sampleRateHz }))), WAITS_MS, toleranceMs);
  });

  test('may be in Opus in a folder, whose threads decode side by side and then end', async () => {
    const [folder, opus] = [scratch(), packetsOf(await wireCall({ codec: 'opus', sampleRateHz: 16_000 }))];
    for (const left of [1, 2]) saved(captureBytes(opus.slice(0, -left)), `${left}.pcap`, folder);
    const { code, json } = await turnscope(['analyze', folder, '--json']);
    expect(code).toBe(0);
    const turns = json[0].measurements.map(({ figure, samples }) => [figure, samples.reply_end]);
    expect(turns).toEqual([turns[0], turns[1], turns[0], turns[1]]);
  });

  test('may be signalled over TCP, in segments that repeat and come out of order', async () => {
    const sentBytes = new Map();
    const segments = signallingOf(call).flatMap(({ payload, ...sent }) => {
      const start = sentBytes.get(sent.from) ?? 2 ** 32 - 100;
      sentBytes.set(sent.from, start + payload.length);
      const pieces = [[0, 80], [160], [0, 80], [80, 160]];
      return pieces.map(([from, to]) => ({ ...sent, tcpSequence: start + from, payload: payload.subarray(from, to) }));
    });
    const result = await of([...segments, ...mediaOf(call)]);
    expectWaits(result);
    expect(result.reports[0].calls[0].caller).toBe('192.0.2.10:4000, which sent the INVITE');
  });

  test('may have either end behind NAT', async () => {
    expectWaits(await of(packetsOf(changed({ seenAs: '203.0.113.7:50000' }))));
    expectWaits(await of(packetsOf(changed({}, { seenAs: '203.0.113.7:50000' }))));
  });

  test.for([
    ['at once', 1000, 4002],
    ['one after the other on the same ports', 14_000, 4000],
  ])('may be %s', async ([, atMs, port]) => {
    const second = { ...changed({ port }, {}, other), callId: 'two', atMs };
    const result = await of([...packetsOf(call), ...packetsOf(second)]);
    expectWaits(result, [...WAITS_MS, ...OTHER_WAITS_MS]);
    expect(result.turns.map((turn) => turn.id)).toEqual(['c1t1', 'c1t2', 'c2t1', 'c2t2']);
  });

  test('of a load test, which all sound alike, all count', async () => {
    const second = { ...changed({ port: 4002 }, { port: 6002 }), callId: 'two', atMs: 3 };
    expectWaits(await of([...packetsOf(call), ...packetsOf(second)]), [...WAITS_MS, ...WAITS_MS]);
  });

  test.for(['one', 'another'])("count once through a relay, on the caller's leg (Call-ID %s)", async (callId) => {
    const later = (party) => each(party, ({ atMs }) => ({ atMs: atMs + 30 }));
    const near = changed({}, { host: '192.0.2.99', port: 7000, ...later(call.agent) });
    const far = { ...changed({ host: '192.0.2.99', port: 7002, ...later(call.caller) }), callId, atMs: 1 };
    expectWaits(
      await of([...packetsOf(near), ...packetsOf(far)]),
      WAITS_MS.map((ms) => ms + 30),
    );
  });

  test('without SIP ask who the caller is, and take an address or a port', async () => {
    const { reports, refusals } = await of(mediaOf(call));
    expect(reports).toEqual([]);
    expect(refusals).toMatchObject([{ callers: ['192.0.2.10', '198.51.100.20'] }]);
    expectWaits(await of(mediaOf(call), {}, { choices: { caller: '192.0.2.10' } }));
    expectWaits(await of(mediaOf(overIpv6), {}, { choices: { caller: '[2001:DB8:0::A]:4000' } }));
  });

  test('that the agent placed are swapped', async () => {
    const outbound = packetsOf({ caller: call.agent, agent: call.caller });
    expectWaits(await of(outbound, {}, { choices: { swap: true } }));
    expectWaits(await of(outbound, {}, { choices: { caller: '192.0.2.10' } }));
  });

  test('go on after one that is refused', async () => {
    const bad = { ...changed({ port: 4002, packets: [] }, { port: 6002 }), callId: 'two', atMs: -500 };
    const result = await of([...packetsOf(bad), ...packetsOf(call)]);
    expectWaits(result);
    expect(result.reasons).toEqual([expect.stringMatching(/call 1: .*one direction only/)]);
  });
});

function encrypted(suite, { announced = (key) => key, announcedSuite = suite } = {}) {
  const keys = [newKey(suite), newKey(suite)];
  const parties = [call.caller, call.agent].map((party, index) => {
    const stream = new SrtpStream({ suite, key: keys[index] });
    return {
      ...each(party, (_, at) => ({ sequence: 65_400 + at })),
      sdp: [`a=crypto:1 ${announcedSuite} inline:${announced(keys[index])}`],
      protect: (packet) => stream.protect(packet),
    };
  });
  return { keys, ...changed(...parties) };
}

describe('SRTP', () => {
  test.for(SRTP_SUITES)('in %s is decrypted across a wrap, and its keys are not kept', async (suite) => {
    const [locked, out] = [encrypted(suite), join(scratch(), 'run')];
    const path = saved(captureBytes(packetsOf(locked)));
    expectWaits(await analysed(path));
    expectWaits(await analysed(path, { out }));
    const files = readdirSync(out, { recursive: true }).filter((name) => name.includes('.'));
    const kept = Buffer.concat(files.map((name) => readFileSync(join(out, name))));
    expect(kept.includes('a=crypto')).toBe(true);
    expect(locked.keys.filter((key) => kept.includes(key))).toEqual([]);
  });
});

describe('a refusal names its cause', async () => {
  const [suite] = SRTP_SUITES;
  const steady = new Side(12_500);
  steady.add(0, tones(12_500, [1000], -20));
  const keys = new Side(12_500);
  keys.add(1000, tones(200, [770, 1336], -15));
  const both = (change) => changed(each(call.caller, change), each(call.agent, change));
  const wrongKey = () => randomBytes(30).toString('base64');

  test.for([
    [/one direction only, from 192.0.2.10:4000/, packetsOf(changed({}, { packets: [] }))],
    [/encrypted .* no key/, mediaOf(encrypted(suite))],
    [/encrypted .* no key that fits/, packetsOf(encrypted(suite, { announced: wrongKey }))],
    [/encrypted .* AES_256_CM/, packetsOf(encrypted(suite, { announcedSuite: 'AES_256_CM_HMAC_SHA1_80' }))],
    [/codec is G729/, packetsOf(both(() => ({ payloadType: 18 })))],
    [/no SDP describes payload type 97/, mediaOf(both(() => ({ payloadType: 97 })))],
    [/only key presses/, packetsOf(both(() => ({ payloadType: 101, payload: Buffer.alloc(4) })))],
    [/no speech from the caller/, packetsOf(changed({ packets: await rtpOf(steady) }))],
    [/asks nothing/, packetsOf(changed({ packets: await rtpOf(keys) }))],
    [/not Opus in the clear/, packetsOf(both(() => ({ payloadType: 111, payload: randomBytes(60) })))],
    [/stamps do not follow real time/, packetsOf(both(({ atMs }) => ({ atMs: atMs - (atMs % 1000) })))],
    [/none of its media/, signallingOf(call)],
    [/never answered \(486 Busy Here/, signallingOf(call, '486 Busy Here')],
    [/no RTP and no INVITE/, []],
    [/only the start of each packet/, packetsOf(call), { snapBytes: 96 }],
    [/link type 105/, packetsOf(call), { link: 'Wi-Fi' }],
    [
      /over 24 hours/,
      packetsOf(
        changed(
          {},
          each(call.agent, ({ atMs }, at) => ({ atMs: atMs + (at > 9 ? 9e7 : 0) })),
        ),
      ),
    ],
  ])('%s', async ([cause, packets, layout]) => {
    const { reports, reasons } = await of(packets, layout);
    expect(reports).toEqual([]);
    expect(reasons).toEqual([expect.stringMatching(cause)]);
  });

  test('a gzip file that unpacks beyond reason', async () => {
    const bomb = gzipSync(Buffer.concat([captureBytes([]), Buffer.alloc(8 << 20)]));
    expect((await analysed(saved(bomb))).reasons).toEqual([expect.stringMatching(/over 200 times its size/)]);
  });
});
