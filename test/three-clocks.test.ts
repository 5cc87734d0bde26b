// An agent that says a two-second holding line, and answers long after it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { encodeWav } from '../engine/audio/wav.ts';
import { scratch, turnscope, withResponder } from './support/cli.ts';
import { speech } from './support/scene.ts';

const HOLDING_LINE_MS = 1786;
const [TURNS, TURN_MS, SAMPLES_PER_MS] = [10, 16_000, 8];
const near = (ms) => expect.closeTo(ms, -2);

test.concurrent('a call with the default manners waits for the answer, and shows both', async () => {
  const agent = ['--listen', 'ws://127.0.0.1:0', '--delay', 1500, '--holding', 9000 - 1500 - HOLDING_LINE_MS];
  const { json } = await withResponder(agent, (address) =>
    turnscope(['measure', address, '--stimulus', 'probe', '--turns', 1, '--no-calibrate', '--json']),
  );
  expect(json[0].results).toMatchObject({ ingress: { p50_ms: near(1500) }, answer: { p50_ms: near(9000) } });
});

async function recording(holdingMs, answerMs) {
  const [question, holding, answer] = await Promise.all(['example', 'holding', 'answer'].map((id) => speech(id)));
  const [caller, agent] = [0, 1].map(() => new Int16Array((TURNS * TURN_MS + 3000) * SAMPLES_PER_MS));
  for (let turn = 0; turn < TURNS; turn++) {
    const at = (ms) => (3000 + turn * TURN_MS + ms) * SAMPLES_PER_MS;
    caller.set(question, at(0) - question.length);
    agent.set(holding, at(holdingMs));
    agent.set(answer, at(answerMs));
  }
  const file = join(scratch(), 'call.wav');
  writeFileSync(file, encodeWav([caller, agent], 1000 * SAMPLES_PER_MS));
  return file;
}

const same = { change_ms: near(0), verdict: 'no-clear-change' };
const faster = (ms) => ({ change_ms: near(-ms), verdict: 'faster' });

test.concurrent.each([
  ['the answer', [1500, 7000], { ingress: same, answer: faster(2000) }],
  ['the holding line', [900, 9000], { ingress: faster(600), answer: same }],
])('compare shows a change in %s alone', async (_, times, expected) => {
  const { json } = await turnscope(['compare', await recording(1500, 9000), await recording(...times), '--json']);
  expect(Object.fromEntries(json[0].changes.map((change) => [change.clock, change]))).toMatchObject(expected);
});
