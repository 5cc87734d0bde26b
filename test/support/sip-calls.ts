// Both ends of SIP calls in the test's own process, each with what it recorded and heard.
import { setMaxListeners } from 'node:events';
import { createSipDialer } from '../../engine/lines/sip/dialer.ts';
import { createSipListener } from '../../engine/lines/sip/listener.ts';
import { RunClock } from '../../engine/run-clock.ts';
import { labelOf, parseSipMessage } from '../../engine/sip/message.ts';

export const ALL_CODECS = ['pcmu', 'pcma', 'g722', 'opus'];
export const SLOW = { timeout: 40_000 };
export const never = new AbortController().signal;
setMaxListeners(0, never);

export function party(profile = 'clean') {
  const end = { events: [], packets: [], sounds: [], endings: [] };
  return Object.assign(end, {
    context: {
      clock: new RunClock(),
      profile,
      recorder: {
        event: (event) => end.events.push(event),
        packet: (packet) => end.packets.push({ ...packet, payload: Buffer.from(packet.payload) }),
        append() {},
      },
      heard: (audio) => end.sounds.push(audio),
      ended: (by, reason) => end.endings.push({ by, reason }),
    },
    messages: () => end.packets.flatMap(({ payload }) => parseSipMessage(payload.toString()) ?? []),
    ladder: () => end.messages().map(labelOf),
    /** How long it has heard something loud for. */
    loudMs: () =>
      end.sounds
        .filter(({ samples }) => samples.some((sample) => sample > 2000))
        .reduce((sum, { samples, sampleRateHz }) => sum + (1000 * samples.length) / sampleRateHz, 0),
  });
}

function playTone(line, seconds = 2) {
  const rate = line.sampleRateHz;
  return line.play(
    Int16Array.from({ length: seconds * rate }, (_, n) => 8000 * Math.sin((2 * Math.PI * 440 * n) / rate)),
  );
}

/** A dialer that is closed when the test ends. `t` is the test's context. */
export function dialerTo(t, target, { codecs = ['pcmu', 'pcma'], directory, ...sip } = {}) {
  const dialer = createSipDialer(target, codecs, { role: 'caller', leadMs: 100 }, sip, directory);
  t.onTestFinished(() => dialer.close());
  return dialer;
}

export async function listenerAt(t, address = 'sip:127.0.0.1:0', { codecs = ALL_CODECS, ...sip } = {}) {
  const listener = await createSipListener(address, codecs, { role: 'answerer', leadMs: 100 }, sip);
  t.onTestFinished(() => listener.close());
  return listener;
}

export async function dial(t, dialer, behaviour = {}, end = party()) {
  const line = await dialer.dial(end.context, never, behaviour);
  t.onTestFinished(() => line.hangUp());
  return Object.assign(end, { line });
}

export async function accept(t, listener, behaviour = {}, end = party()) {
  const line = await listener.accept(end.context, never, () => behaviour);
  t.onTestFinished(() => line.hangUp());
  return Object.assign(end, { line });
}

/** A call from a new dialer to a new listener. */
export async function connected(t, { listen, caller = {}, agent = {}, calling = {}, answering = {} } = {}) {
  const listener = await listenerAt(t, listen, agent);
  return Promise.all([dial(t, dialerTo(t, listener.address, caller), calling), accept(t, listener, answering)]);
}

/** Plays a tone from each end that is given a line, and waits until each has heard one. */
export async function expectAudio({ expect }, ...ends) {
  const before = ends.map((end) => end.loudMs());
  let playedMs = 0;
  const leastMs = () => {
    // A stall, or a peer that is still changing its codec, can swallow a whole tone.
    if (Date.now() - playedMs > 2000) {
      playedMs = Date.now();
      for (const { line } of ends) playTone(line);
    }
    return Math.min(...ends.map((end, at) => end.loudMs() - before[at]));
  };
  await expect.poll(leastMs, SLOW).toBeGreaterThan(150);
}
