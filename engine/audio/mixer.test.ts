import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Mixer } from './mixer.ts';

const timing = { sampleRateHz: 8000, frameSamples: 160, startNs: 1e9 };
const instantOf = (sample) => timing.startNs + sample * 125_000;

function drain(mixer, frames) {
  const sound = new Int16Array(frames * 160);
  for (let frame = 0; frame < frames; frame++) {
    mixer.fill(sound.subarray(frame * 160, (frame + 1) * 160));
    mixer.sent(frame, instantOf(frame * 160) + 7000);
  }
  return sound;
}

test('a sound starts on the sample that was asked for, not on a frame', async () => {
  await fc.assert(
    fc.property(fc.nat(1000), fc.integer({ min: 1, max: 500 }), async (first, length) => {
      const mixer = new Mixer(timing);
      const playback = mixer.play(new Int16Array(length).fill(900), instantOf(first));
      const last = playback.sentAt(length - 1);
      const sound = drain(mixer, 10);
      expect([sound.indexOf(900), sound.lastIndexOf(900)]).toEqual([first, first + length - 1]);
      expect(playback.start).toEqual({ frame: Math.floor(first / 160), offset: first % 160 });
      expect(await last).toBe(instantOf(first + length - 1) + 7000);
    }),
  );
});

test('a sound that is asked for too late starts with the next frame, and says so', () => {
  const mixer = new Mixer(timing);
  drain(mixer, 2);
  expect(mixer.play(Int16Array.of(1), instantOf(100)).startNs).toBe(instantOf(320));
});

test('sounds that overlap add up, and clip instead of wrapping', () => {
  const mixer = new Mixer(timing);
  mixer.play(Int16Array.of(100, 30_000));
  mixer.play(Int16Array.of(20, 30_000));
  expect([...drain(mixer, 1).subarray(0, 3)]).toEqual([120, 32_767, 0]);
});

test('what was stopped, or still waits when the line closes, is never said to have left', async () => {
  const mixer = new Mixer(timing);
  const stopped = mixer.play(new Int16Array(400).fill(5));
  const cut = stopped.sentAt(300);
  const pending = mixer.play(Int16Array.of(1), instantOf(5000)).sentAt(0);
  stopped.stop(instantOf(203));
  expect(drain(mixer, 3).lastIndexOf(5)).toBe(202);
  mixer.close();
  expect(await Promise.all([cut, pending])).toEqual([undefined, undefined]);
});
