// Streams as they really come: whatever the agent's packets do, the figures hold, and the findings say what it was.
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../engine/random.ts';
import { ASKED_MS, analysed, conversation, expectWaits, saved, WAITS_MS, wireCall } from './support/known-call.ts';
import { captureBytes } from './support/pcap.ts';
import { burst, Side } from './support/scene.ts';
import { packetsOf, rtpOf } from './support/wire-call.ts';

const { agent, onsetsMs } = await conversation();
const call = await wireCall();
const steady = call.agent.packets;
const spurts = await rtpOf(agent, { dtx: true });
const PLAYOUT_MS = WAITS_MS.map((ms) => ms + 40);
const BETWEEN_MS = ASKED_MS[1] - 500;

async function hearing(packets, more = {}) {
  const result = await analysed(
    saved(captureBytes(packetsOf({ ...call, agent: { ...call.agent, packets, ...more } }))),
  );
  return { ...result, findings: result.reports[0].calls[0].findings };
}

const each = (packets, change) => packets.map((rtp, index) => ({ ...rtp, ...change(rtp, index) }));
const from = (atMs, change) => each(steady, (rtp) => (rtp.atMs >= atMs ? change(rtp) : {}));
const renumbered = (packets) => each(packets, (_, sequence) => ({ sequence }));
const spliced = (later) =>
  renumbered([...steady.filter(({ atMs }) => atMs < 6000), ...later.filter(({ atMs }) => atMs >= 6000)]);
const spurtStartMs = ({ atMs }) => spurts.findLast((rtp) => rtp.marker && rtp.atMs <= atMs).atMs;
const keyPress = { marker: false, payloadType: 101, payload: Buffer.of(5, 10, 0, 160) };
const inWait = ({ atMs }) => atMs > onsetsMs[0] - 300 && atMs < onsetsMs[0] - 100;

describe('the figures hold', async () => {
  test.for([
    ['across wraps', each(steady, (_, at) => ({ sequence: 65_400 + at, timestamp: 2 ** 32 - 25_000 + 160 * at })), 0],
    [
      'with a new source',
      from(BETWEEN_MS, (rtp) => ({ ssrc: 9, sequence: rtp.sequence + 9000, timestamp: rtp.timestamp + 1e6 })),
      1,
    ],
    ['when timestamps jump ahead', from(BETWEEN_MS, ({ timestamp }) => ({ timestamp: timestamp + 8e6 })), 1],
    ['when timestamps go back', from(BETWEEN_MS, ({ timestamp }) => ({ timestamp: timestamp - 24_000 })), 1],
    ['when sequence numbers start over', from(BETWEEN_MS, ({ sequence }) => ({ sequence: sequence - 1200 })), 0],
    ['when timestamps stand still between answers', each(spurts, (_, at) => ({ timestamp: 160 * at })), 1],
    ['with one timestamp on every packet', each(steady, () => ({ timestamp: 0 })), 1],
    ['when timestamps run at twice the rate', each(steady, (_, at) => ({ timestamp: 320 * at })), 1],
    ['with silence suppression', spurts, 0],
    ['when the packet length changes', spliced(await rtpOf(agent, { packetMs: 30, ssrc: 2 })), 0],
    ['when the payload type changes', spliced(await rtpOf(agent, { codec: 'pcma', ssrc: 2 })), 0],
    ['with key presses in the wait', each(steady, (rtp) => (inWait(rtp) ? keyPress : {})), 0],
    [
      'with comfort noise in the wait',
      each(steady, (rtp) => (inWait(rtp) ? { payloadType: 13, payload: Buffer.of(60) } : {})),
      0,
    ],
  ])('%s', async ([, packets, breaks]) => {
    const result = await hearing(packets);
    expectWaits(result);
    expectWaits(result, PLAYOUT_MS, 0.25, 'playout_ms');
    expect(result.findings).toMatchObject({ lost: 0, reordered: 0, clock_breaks: breaks, slips: [], bursts: [] });
  });

  test('with contributing sources, an extension and padding', async () => {
    const extras = [1, 1, 1, 1, 0xbe, 0xde, 0, 1, 9, 9, 9, 9];
    const protect = (packet) =>
      Uint8Array.of(0xb1, ...packet.subarray(1, 12), ...extras, ...packet.subarray(12), 0, 0, 3);
    expectWaits(await hearing(steady, { protect }));
  });

  test.for([30, 190, 1000])('when the first %i ms of a steady stream come in one clump', async (heldMs) => {
    const result = await hearing(each(steady, ({ atMs }) => ({ atMs: Math.max(atMs, heldMs) })));
    expectWaits(result);
    expectWaits(result, PLAYOUT_MS, 0.25, 'playout_ms');
  });

  test('when each answer starts with a clump that fills the buffer', async () => {
    const result = await hearing(each(spurts, (rtp) => ({ atMs: Math.max(spurtStartMs(rtp), rtp.atMs - 200) })));
    expectWaits(result);
    expectWaits(result, PLAYOUT_MS, 0.25, 'playout_ms');
  });

  test('when answers come at three times real time', async () => {
    const result = await hearing(
      each(spurts, (rtp) => ({ atMs: spurtStartMs(rtp) + (rtp.atMs - spurtStartMs(rtp)) / 3 })),
    );
    expectWaits(result);
    expectWaits(result, PLAYOUT_MS, 0.25, 'playout_ms');
    expect(result.findings.bursts.map(({ ahead_ms }) => Math.round(ahead_ms / 100))).toEqual([17, 17]);
  });

  test('under any jitter, reordering and loss that spares the onsets', async () => {
    const onsetFrames = onsetsMs.map((ms) => Math.floor(ms / 20));
    await fc.assert(
      fc.property(fc.nat(), fc.integer({ min: 0, max: 70 }), async (seed, spreadMs) => {
        const random = seededRandom(seed);
        const extraMs = steady.map(() => spreadMs * random() ** 2);
        const spared = (at) =>
          at < 25 || at === steady.length - 1 || onsetFrames.some((frame) => Math.abs(at - frame) < 4);
        const packets = each(steady, ({ atMs }, at) => ({ atMs: atMs + extraMs[at] })).filter(
          (_, at) => spared(at) || random() > 0.04,
        );
        const result = await hearing(packets);
        const ingressMs = WAITS_MS.map((ms, turn) => ms + extraMs[onsetFrames[turn]]);
        const anchorMs = Math.min(...extraMs.slice(0, 25));
        expectWaits(result, ingressMs);
        expectWaits(
          result,
          PLAYOUT_MS.map((ms, turn) => Math.max(ms + anchorMs, ingressMs[turn])),
          0.25,
          'playout_ms',
        );
        expect(result.findings).toMatchObject({ lost: steady.length - packets.length, clock_breaks: 0, slips: [] });
      }),
      { numRuns: 25 },
    );
  });

  test("when the sender's clock runs slow, the anchor follows it", async () => {
    const [caller, slow] = [new Side(60_000), new Side(60_000)];
    caller.add(55_000, burst(1000, 1));
    slow.add(56_500, burst(2600, 2));
    const packets = each(await rtpOf(slow), ({ atMs }) => ({ atMs: atMs * 1.001 }));
    const wire = { caller: { ...call.caller, packets: await rtpOf(caller) }, agent: { ...call.agent, packets } };
    const [{ figure }] = (await analysed(saved(captureBytes(packetsOf(wire))))).turns;
    expect(figure.ingress_ms).toBeCloseTo(556.625, 2);
    expect(figure.playout_ms - figure.ingress_ms).toBeGreaterThan(20);
  });
});

describe('the findings', () => {
  const midAnswerMs = 20 * Math.round(onsetsMs[0] / 20) + 1000;

  test('count loss and reordering, and give the buffer that hides the lateness', async () => {
    const late = each(steady, ({ atMs }, at) => ({ atMs: atMs + (at === 300 ? 33 : 0) }));
    const { findings } = await hearing(late.filter((_, at) => ![50, 60, 61, 62].includes(at)));
    expect(findings).toMatchObject({ lost: 4, longest_loss: 3, reordered: 1, least_buffer_ms: 33, slips: [] });
    expect(findings.jitter_ms.max).toBeCloseTo(33 / 16 + (33 - 33 / 16) / 16, 2);
  });

  test.for([25, 180])('hold a slip of %i ms', async (byMs) => {
    const { findings } = await hearing(from(midAnswerMs, ({ atMs }) => ({ atMs: atMs + byMs })));
    expect(findings).toMatchObject({ slips: [{ by_ms: byMs }], least_buffer_ms: byMs, clock_breaks: 0 });
  });

  test('tell a stall of the network, which catches up, from a slip', async () => {
    const { findings } = await hearing(from(midAnswerMs, ({ atMs }) => ({ atMs: Math.max(atMs, midAnswerMs + 180) })));
    expect(findings).toMatchObject({ slips: [], bursts: [], least_buffer_ms: 180 });
  });

  test('tell an answer that is cut off from one that dies away', async () => {
    const side = new Side(12_500);
    side.add(3000, burst(1000, 1));
    side.add(
      9000,
      burst(1000, 2).map((sample, at) => sample * Math.min(1, (8000 - at) / 640)),
    );
    const { findings } = await hearing(await rtpOf(side));
    // The capture starts with the INVITE, 300 ms before the media.
    expect(findings.cut_offs.map(({ at_ns }) => Math.round(at_ns / 1e6))).toEqual([4300]);
  });
});
