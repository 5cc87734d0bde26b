// The caller's manners, on a simulated clock. test/measure.test.ts has them on real sockets.
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Ear } from './ear.ts';
import { awaitGreeting, awaitReply } from './turns.ts';

vi.mock('node:timers/promises', () => ({ setTimeout: (ms) => new Promise((resolve) => setTimeout(resolve, ms)) }));
beforeEach(() => vi.useFakeTimers({ now: 0 }));
afterEach(() => vi.useRealTimers());

const MANNERS = { greetingWaitMs: 3000, quietMs: 1500, patienceMs: 8000, timeoutMs: 10_000 };
const SPEECH = 3000;

/** Runs a wait while the agent makes sounds, given as [fromMs, toMs, amplitude]. Gives the second at which it ended. */
async function endOf(wait, sounds, events = []) {
  const clock = { now: () => Date.now() * 1e6 };
  const call = {
    clock,
    ear: new Ear(),
    signal: new AbortController().signal,
    recorder: { event: (e) => events.push(e) },
  };
  const line = setInterval(() => {
    const [, , amplitude = SPEECH] = sounds.find(([from, to]) => Date.now() >= from && Date.now() < to) ?? [0, 0, 0];
    const samples = Int16Array.from({ length: 160 }, (_, at) => (at % 2 ? amplitude : -amplitude));
    call.ear.hear({ sampleRateHz: 8000, samples }, clock.now());
  }, 20);
  const ended = wait(call).then(
    () => Date.now() / 1000,
    (error) => error.message,
  );
  void ended.then(() => clearInterval(line));
  await vi.advanceTimersByTimeAsync(100_000);
  return ended;
}

test.each([
  ['a full answer ends the turn 1.5 s after it', [[1000, 4000]], 5.5],
  [
    'a pause inside an answer does not',
    [
      [1000, 4000],
      [5200, 6000],
    ],
    7.5,
  ],
  ['a short reply is given 8 s to go on', [[1000, 2000]], 10],
  [
    'the answer after a holding line is heard',
    [
      [1500, 3500],
      [9000, 12_000],
    ],
    13.5,
  ],
  ['no reply ends the turn at the timeout', [], 10],
  ['a click is no reply', [[500, 520]], 10],
  ['the tail of an echo is no reply', [[0, 300]], 10],
  [
    'background after the answer is not more answer',
    [
      [1000, 4000],
      [4000, 60_000, 110],
    ],
    5.5,
  ],
])('%s', async (_name, sounds, seconds) => {
  expect(await endOf((call) => awaitReply(call, 0, MANNERS), sounds)).toBeCloseTo(seconds, 1);
});

test('a greeting in two parts is waited out, and its end is recorded', async () => {
  const events = [];
  expect(
    await endOf(
      (call) => awaitGreeting(call, MANNERS),
      [
        [2000, 3000],
        [4240, 5000],
      ],
      events,
    ),
  ).toBeCloseTo(6.5, 1);
  expect(events).toEqual([{ type: 'greeting_end', at_ns: 5e9 }]);
});

test('an agent that never stops talking fails the call', async () => {
  expect(await endOf((call) => awaitGreeting(call, MANNERS), [[0, 200_000]])).toMatch(/did not stop talking for 90 s/);
});
