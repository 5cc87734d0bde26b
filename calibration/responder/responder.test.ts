// The responder is the ruler that everything else is held against, so it is checked with nothing of Turnscope's:
// a bare socket, an independent RTP reader and an independent decoder.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import alawmulaw from 'alawmulaw';
import { parseRtpPacket } from 'rtp-parser';
import { expect, test, vi } from 'vitest';
import { rtpPacket } from '../../engine/rtp/packet.ts';
import { builtIn } from '../../engine/stimuli/built-in.ts';
import { samplesAt } from '../../engine/stimuli/stimulus.ts';
import { startResponder } from './start.ts';

const { mulaw } = alawmulaw;

/** Asks the probe question twice over bare RTP. Gives the packets that came back, and the responder's log. */
async function askTwice(options) {
  const responder = await startResponder({
    listen: 'rtp://127.0.0.1:0',
    answer: 'short-answer',
    leadMs: 200,
    ...options,
  });
  const question = await samplesAt(builtIn('probe')[0], 8000);
  const track = new Int16Array(6 * 8000);
  for (const at of [4000, 24_000]) track.set(question, at);
  const packets = [];
  const socket = createSocket('udp4').on('message', (bytes) =>
    packets.push({ ...parseRtpPacket(bytes), atMs: performance.now() }),
  );
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  const startMs = performance.now();
  for (let frame = 0; frame * 160 < track.length; frame++) {
    await new Promise((resolve) => setTimeout(resolve, Math.max(0, startMs + frame * 20 - performance.now())));
    const header = { marker: false, payloadType: 0, sequence: frame, timestamp: frame * 160, ssrc: 7 };
    const payload = mulaw.encode(track.subarray(frame * 160, (frame + 1) * 160));
    socket.send(rtpPacket(header, payload), Number(new URL(responder.address).port), '127.0.0.1');
  }
  await vi.waitFor(() => expect(responder.truths).toHaveLength(2), 10_000);
  socket.close();
  await responder.stop();
  return { packets, truths: responder.truths };
}

test('the responder places each onset on the sample, and its timestamps follow time, not packets', {
  retry: 2,
}, async () => {
  const { packets, truths } = await askTwice({ delaysMs: [353, 457.25], dtx: true });
  for (const { due_ms, programmed_ms } of truths) expect(Math.abs(due_ms - programmed_ms)).toBeLessThan(2);

  const talkspurts = packets.filter(({ marker }) => marker);
  const onsets = talkspurts.map(({ payload }) => mulaw.decode(payload).findIndex((sample) => sample !== 0) / 8);
  expect(onsets).toEqual(truths.map((truth) => truth.in_frame_offset_ms));

  // Over a second of silence lies between the two answers, in which no packet was sent.
  const [first, second] = talkspurts;
  expect(Math.abs((second.timestamp - first.timestamp) / 8 - (second.atMs - first.atMs))).toBeLessThan(200);
  expect(packets.at(-1).sequenceNumber - first.sequenceNumber).toBe(packets.length - 1);
});
