// A damaged capture gives a report or a refusal, and never a crash.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { RecordCutter } from '../engine/capture/pcap/records.ts';
import { reportSchema } from '../engine/report/schema.ts';
import { analysed, saved } from './support/known-call.ts';
import { captureBytes, LINKS } from './support/pcap.ts';
import { burst, Side } from './support/scene.ts';
import { packetsOf, rtpOf } from './support/wire-call.ts';

const RUNS = Number(process.env.FUZZ_RUNS ?? 40);
const [caller, agent] = [new Side(700), new Side(700)];
caller.add(40, burst(200, 1));
agent.add(400, burst(200, 2));
const parties = { caller: await rtpOf(caller, { ssrc: 1 }), agent: await rtpOf(agent, { ssrc: 2 }) };
const callOf = (packets, ipv6) => ({
  caller: { host: ipv6 ? '2001:db8::1' : '192.0.2.1', port: 4000, packets: packets.caller },
  agent: { host: ipv6 ? '2001:db8::2' : '192.0.2.2', port: 6000, packets: packets.agent },
});
const layout = fc.record({
  link: fc.constantFrom(...Object.keys(LINKS)),
  format: fc.constantFrom('pcap', 'pcap-ns', 'pcapng'),
  bigEndian: fc.boolean(),
  fragmentBytes: fc.constantFrom(undefined, undefined, 96),
});
const place = fc.noBias(fc.nat(1e6));

async function expectAnswer(bytes) {
  const { reports, reasons } = await analysed(saved(bytes, 'fuzzed', process.env.TURNSCOPE_HOME));
  expect(reports.length + reasons.length).toBeGreaterThan(0);
  for (const report of reports) reportSchema.parse(report);
}

test('any bytes of the file may be wrong', async () => {
  const edits = fc.array(fc.tuple(fc.oneof(place, fc.nat(1500)), fc.nat(255)), { maxLength: 60, size: 'max' });
  await fc.assert(
    fc.property(layout, fc.boolean(), edits, (how, ipv6, changes) => {
      const bytes = captureBytes(packetsOf(callOf(parties, ipv6)), how);
      for (const [at, value] of changes) bytes[at % bytes.length] = value;
      return expectAnswer(bytes);
    }),
    { numRuns: RUNS },
  );
});

test('any field of any RTP packet may be wrong', async () => {
  const fields = fc.record(
    {
      atMs: fc.nat(60_000),
      marker: fc.boolean(),
      payloadType: fc.constantFrom(0, 8, 9, 13, 101, 111),
      sequence: fc.oneof(fc.nat(65_535), fc.integer({ min: 990, max: 1050 })),
      timestamp: fc.oneof(fc.integer(), fc.nat(20_000)),
      ssrc: fc.nat(3),
      payload: fc.uint8Array({ maxLength: 400, size: 'max' }),
    },
    { requiredKeys: [] },
  );
  const edits = fc.array(fc.tuple(fc.constantFrom('caller', 'agent'), place, fields), { maxLength: 12 });
  await fc.assert(
    fc.property(edits, (changes) => {
      const packets = structuredClone(parties);
      for (const [side, at, change] of changes) Object.assign(packets[side][at % packets[side].length], change);
      return expectAnswer(captureBytes(packetsOf(callOf(packets))));
    }),
    { numRuns: RUNS },
  );
});

test('a file gives the same packets in whatever pieces it comes', async () => {
  const packetsIn = (bytes, pieceBytes) => {
    const packets = [];
    const cutter = new RecordCutter(({ bytes: held, start, end, atNs }) =>
      packets.push(atNs + held.toString('hex', start, end)),
    );
    for (let at = 0; at < bytes.length; at += pieceBytes) cutter.push(bytes.subarray(at, at + pieceBytes));
    return { packets, ending: cutter.ending };
  };
  await fc.assert(
    fc.property(layout, fc.integer({ min: 1, max: 600 }), (how, pieceBytes) => {
      const bytes = captureBytes(packetsOf(callOf(parties)), how);
      const whole = packetsIn(bytes, bytes.length);
      expect(whole.packets.length).toBeGreaterThanOrEqual(74);
      expect(packetsIn(bytes, pieceBytes)).toEqual(whole);
    }),
    { numRuns: 40 },
  );
});
