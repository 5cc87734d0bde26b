import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { capturedCall, Side, speech } from '../../../test/support/scene.ts';
import { EXACT_MS, packCall, unpackCall } from './call-packing.ts';
import { packExact, unpackExact } from './sample-packing.ts';

const ONSET_MS = 700;

async function callOver(channel) {
  const [caller, agent] = [new Side(3000), new Side(3000)];
  agent.add(ONSET_MS, await speech('long-answer'));
  agent.addNoise(-60, 1);
  return capturedCall(caller.sent(), agent.sent(channel));
}

function carried(call, fidelity) {
  const { header, parts } = packCall(call, fidelity, { caller: [], agent: [ONSET_MS * 1e6] });
  return unpackCall({ header: JSON.parse(JSON.stringify(header)), parts });
}

test('exact packing loses nothing, with few values or many', async () => {
  await fc.assert(
    fc.property(fc.int16Array({ maxLength: 600, size: 'max' }), (samples) => {
      expect(unpackExact(...packExact(samples))).toEqual(samples);
    }),
  );
});

test('an exact call comes back with every sample, stamp and loss', async () => {
  const call = await callOver({ delayMs: (frame) => (frame * 7) % 45, lost: (frame) => frame % 31 === 5 });
  expect(carried(call, { kind: 'exact' })).toEqual(call);
});

test.each([
  [8000, 4, 15],
  [4000, 2, 3],
])(
  'rough audio at %d Hz and %d bits is exact around a marker, and elsewhere %d dB over its error',
  async (sampleRateHz, bitsPerSample, leastDb) => {
    const call = await callOver({});
    const [sent, got] = [call, carried(call, { kind: 'rough', sampleRateHz, bitsPerSample })].map(
      ({ agent }) => agent.samples,
    );
    const near = [8 * (ONSET_MS - EXACT_MS), 8 * (ONSET_MS + EXACT_MS)];
    const energy = (value) => sent.reduce((sum, sample, index) => sum + value(sample, index) ** 2, 0);
    expect(got.slice(...near)).toEqual(sent.slice(...near));
    expect(
      10 * Math.log10(energy((sample) => sample) / energy((sample, index) => sample - got[index])),
    ).toBeGreaterThan(leastDb);
  },
);

test('without audio, a call keeps its packets and no byte of sound', async () => {
  const call = await callOver({});
  const { header, parts } = packCall(call, { kind: 'none' }, { caller: [], agent: [ONSET_MS * 1e6] });
  expect(parts.map(({ length }) => length)).toEqual([0, 0, 0, 0]);
  expect(unpackCall({ header, parts }).agent).toEqual({ ...call.agent, samples: new Int16Array(0) });
});
