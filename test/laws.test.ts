// A-law has no code for silence, and both laws are coarse where speech is faint. Neither may move a boundary.
import { expect, test } from 'vitest';
import { analyseCall } from '../engine/analysis/analyse-call.ts';
import { STANDARD_SETTINGS } from '../engine/analysis/settings.ts';
import { CODECS } from '../engine/audio/codecs.ts';
import { capturedCall, Side, speech } from './support/scene.ts';

async function through(law, side) {
  const coder = await CODECS[law].load();
  return { ...side.sent(), samples: coder.decoder().decode(coder.encoder().encode(side.samples)) };
}

/** Starts and ends as softly as a person does. */
const faded = (samples) => samples.map((sample, at) => sample * Math.min(1, at / 400, (samples.length - at) / 800));

test.for([
  ['your-name', 'answer', 0],
  ['tell-me-more', 'holding', -10],
  ['where-to-begin', 'greeting', -20],
  ['open-tomorrow', 'short-answer', -5],
])('%j reads within 1 ms in both laws', async ([question, answer, gainDb]) => {
  const [caller, agent] = [new Side(9000), new Side(9000)];
  const t0Ms = caller.add(1000, faded(await speech(question)), gainDb);
  agent.add(t0Ms + 613, faded(await speech(answer)), gainDb);
  const figuresMs = [];
  for (const law of ['pcmu', 'pcma']) {
    const { turns } = analyseCall(
      capturedCall(await through(law, caller), await through(law, agent)),
      STANDARD_SETTINGS,
    );
    figuresMs.push(turns[0].figure.ingressMs);
  }
  expect(Math.abs(figuresMs[0] - figuresMs[1])).toBeLessThanOrEqual(1);
});
