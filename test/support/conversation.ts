// A long talk in the built-in voices, over a noisy line, with the true wait of each turn.
import { seededRandom } from '../../engine/random.ts';
import { builtIn } from '../../engine/stimuli/built-in.ts';
import { Side, speech } from './scene.ts';

const TURN_MS = 12_000;
const LINE_NOISE_DBOV = -66;

export async function conversation(
  durationMs: number,
  sampleRateHz: number,
): Promise<{ caller: Side; agent: Side; waitsMs: number[] }> {
  const [caller, agent] = [new Side(durationMs, sampleRateHz), new Side(durationMs, sampleRateHz)];
  const [questions, random] = [builtIn('question'), seededRandom(1)];
  const waitsMs = Array.from({ length: durationMs / TURN_MS }, () => 300 + Math.round(1200 * random()));
  for (const [turn, waitMs] of waitsMs.entries()) {
    const question = await speech(questions[turn % questions.length].record.id, sampleRateHz);
    agent.add(caller.add(500 + turn * TURN_MS, question) + waitMs, await speech('long-answer', sampleRateHz));
  }
  caller.addNoise(LINE_NOISE_DBOV, 2);
  agent.addNoise(LINE_NOISE_DBOV, 3);
  return { caller, agent, waitsMs };
}
