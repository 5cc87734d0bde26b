import { expect, test } from 'vitest';
import { receiveInPieces, sendInPieces } from './track-pieces.ts';

test.each([
  [0, 0],
  [0, 5],
  [2 ** 20, 0],
  [2 ** 21 + 3, 2 ** 20 - 1],
])('tracks of %i and %i samples arrive as they were sent', async (...counts) => {
  const [caller, agent] = counts.map((count, side) => ({
    sampleRateHz: 8000 * (side + 1),
    samples: new Int16Array(count).map((_, at) => (at % 30_011) - side),
  }));
  const received = await receiveInPieces(async (take) =>
    structuredClone(sendInPieces({ call: 3, caller, agent }, (piece) => take(structuredClone(piece)))),
  );
  const bytesOf = ({ samples }) => Buffer.from(samples.buffer, samples.byteOffset, samples.byteLength);
  expect(received).toMatchObject({ call: 3, caller: { sampleRateHz: 8000 }, agent: { sampleRateHz: 16_000 } });
  expect(bytesOf(received.caller).equals(bytesOf(caller))).toBe(true);
  expect(bytesOf(received.agent).equals(bytesOf(agent))).toBe(true);
});
