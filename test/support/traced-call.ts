// A recording of a call, and the traces that its agent would have kept of it on a clock that is set wrong.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeWav } from '../../engine/audio/wav.ts';
import { eouMetrics, llmMetrics, ttsMetrics } from './livekit-metrics.ts';
import { speech } from './scene.ts';

const SAMPLES_PER_MS = 8;
/** What the caller waits on top of all that the agent sees. */
export const UNSEEN_MS = 180;

const HOLDING = { mantle_response_source: 'filler' };
const APOLOGY = { utter_action: 'utter_model_call_error' };
/** Each line is heard this long after the question's end. The second turn's pause is too short to tell by ear. */
const TURNS = [
  { question: 'help-with', t0Ms: 3000, lines: [{ id: 'answer', afterMs: 900, metadata: {} }] },
  {
    question: 'who-is-this',
    t0Ms: 12_000,
    lines: [
      { id: 'holding', afterMs: 1500, metadata: HOLDING },
      { id: 'answer', afterMs: 3600, metadata: {} },
    ],
  },
  { question: 'example', t0Ms: 25_000, lines: [{ id: 'short-answer', afterMs: 700, metadata: APOLOGY }] },
  { question: 'your-name', t0Ms: 31_000, lines: [{ id: 'long-answer', afterMs: 1200, metadata: {} }] },
];

function rasaTracker(): object {
  const at = (ms: number): number => 1_800_000_000 + ms / 1000;
  const events = TURNS.flatMap(({ t0Ms, lines }) => [
    { event: 'user', timestamp: at(t0Ms), text: 'A question' },
    ...lines.map(({ afterMs, metadata }) => ({ event: 'bot', timestamp: at(t0Ms + afterMs - UNSEEN_MS), metadata })),
  ]);
  return { sender_id: 'caller', events };
}

function livekitRecords(): object[] {
  return TURNS.flatMap(({ question, t0Ms, lines: [{ afterMs }] }) => [
    eouMetrics(question, t0Ms, 300),
    llmMetrics(question, t0Ms + 300, afterMs - 400 - UNSEEN_MS),
    ttsMetrics(question, t0Ms + afterMs, 100),
  ]);
}

export async function writeTracedCall(folder: string): Promise<Record<'recording' | 'rasa' | 'livekit', string>> {
  const [caller, agent] = [0, 1].map(() => new Int16Array(42_000 * SAMPLES_PER_MS));
  for (const { question, t0Ms, lines } of TURNS) {
    const asked = await speech(question);
    caller.set(asked, t0Ms * SAMPLES_PER_MS - asked.length + 1);
    for (const { id, afterMs } of lines) agent.set(await speech(id), (t0Ms + afterMs) * SAMPLES_PER_MS);
  }
  const [recording, rasa, livekit] = ['call.wav', 'tracker.json', 'metrics.json'].map((name) => join(folder, name));
  writeFileSync(recording, encodeWav([caller, agent], 1000 * SAMPLES_PER_MS));
  writeFileSync(rasa, JSON.stringify(rasaTracker()));
  writeFileSync(livekit, JSON.stringify([ttsMetrics('greeting', -5000, 90), ...livekitRecords()]));
  return { recording, rasa, livekit };
}
