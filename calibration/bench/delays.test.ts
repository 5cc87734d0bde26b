import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { delaysOf } from './delays.ts';

const ms = fc.integer({ min: 0, max: 300 });
const phones = fc.record({ send: ms, receive: ms, output: ms, input: ms });

function expectInside({ low_ms, high_ms }, trueMs) {
  expect(low_ms).toBeLessThanOrEqual(trueMs);
  expect(high_ms).toBeGreaterThanOrEqual(trueMs);
}

test("the total is the phone's, and each interval holds the truth, however the interface's delay divides", async () => {
  await fc.assert(
    fc.property(phones, fc.integer({ min: -20, max: 20 }), ({ send, receive, output, input }, missMs) => {
      const crossings = {
        sendMs: send - input - missMs,
        receiveMs: receive + input,
        takenOutMs: output + input + missMs,
      };
      const delays = delaysOf(crossings, { uncertaintyMs: Math.abs(missMs) });
      expect(delays.total_ms).toBe(send + receive - missMs);
      expectInside(delays.send, send);
      expectInside(delays.receive, receive);
    }),
  );
});

test('with nothing known of the interface, the intervals still hold the truth', async () => {
  await fc.assert(
    fc.property(phones, ({ send, receive, output, input }) => {
      const crossings = { sendMs: send + output, receiveMs: receive + input, takenOutMs: 0 };
      const delays = delaysOf(crossings, { uncertaintyMs: 0, uncharacterised: 'unknown' });
      expectInside(delays.send, send);
      expectInside(delays.receive, receive);
    }),
  );
});
