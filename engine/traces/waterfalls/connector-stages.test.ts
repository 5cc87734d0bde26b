import { expect, test } from 'vitest';
import { speech } from '../../../test/support/scene.ts';
import { downlinkChange } from './connector-stages.ts';

const DELTA = 800;
const reply = { sampleRateHz: 8000, samples: await speech('answer') };
const DELTAS = Math.ceil(reply.samples.length / DELTA);
const atPace = (pace) => (delta) =>
  Int16Array.from({ length: delta.length / pace }, (_, at) => delta[Math.floor(at * pace)]);

/** Each delta comes `spacing` samples after the last, changed by `pass`, and plays once that has. */
function changeBy(pass, spacing = DELTA) {
  const samples = new Int16Array(2 * reply.samples.length);
  const frames = { firstSample: [], sampleCount: [] };
  for (let [index, end] = [0, 0]; index < DELTAS; index++) {
    const delta = pass(reply.samples.subarray(index * DELTA, (index + 1) * DELTA), index);
    const first = Math.max(end, index * spacing);
    samples.set(delta, first);
    frames.firstSample.push(first);
    frames.sampleCount.push(delta.length);
    end = first + delta.length;
  }
  const agent = { sampleRateHz: 8000, samples, frames };
  return downlinkChange(reply, { agent, untimed: true }, { from: 0, to: samples.length });
}

const lengthMs = reply.samples.length / 8;
const by = (ms) => expect.closeTo(ms, -2);

test.each([
  ['untouched', undefined, (delta) => delta],
  ['slowed', { change: 'stretched', by_ms: by(lengthMs / 4) }, atPace(0.8)],
  ['sped up', { change: 'shortened', by_ms: by(lengthMs / 5) }, atPace(1.25)],
  ['missing its middle', { by_ms: by(200) }, (delta, index) => (index >> 1 === 5 ? delta.subarray(0, 0) : delta)],
  ['passed on too slowly', { change: 'stretched', by_ms: by((DELTAS - 1) * 25) }, (delta) => delta, 1000],
])('a reply that is %s', (_, expected, pass, spacing) => {
  expect({ found: changeBy(pass, spacing) }).toMatchObject({ found: expected });
});
