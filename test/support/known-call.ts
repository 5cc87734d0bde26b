// A short conversation with known waits, and the analysis of files that hold it.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { analyze } from '../../main/jobs/analyze.ts';
import { scratch } from './cli.ts';
import { Side, speech } from './scene.ts';
import { rtpOf } from './wire-call.ts';

export const WAITS_MS = [437.25, 912.5];
/** When each question starts. The agent is silent from a second before it. */
export const ASKED_MS = [700, 6700];

export async function conversation(sampleRateHz = 8000, waitsMs = WAITS_MS) {
  const [caller, agent] = [new Side(12_500, sampleRateHz), new Side(12_500, sampleRateHz)];
  const onsetsMs = [];
  for (const [turn, id] of ['help-with', 'your-name'].entries()) {
    onsetsMs.push(caller.add(ASKED_MS[turn], await speech(id, sampleRateHz)) + waitsMs[turn]);
    agent.add(onsetsMs[turn], await speech('answer', sampleRateHz));
  }
  return { caller, agent, onsetsMs };
}

export async function wireCall({ sampleRateHz, waitsMs, ...sending } = {}) {
  const { caller, agent } = await conversation(sampleRateHz, waitsMs);
  return {
    caller: { host: '192.0.2.10', port: 4000, packets: await rtpOf(caller, { ...sending, ssrc: 1 }) },
    agent: { host: '198.51.100.20', port: 6000, packets: await rtpOf(agent, { ...sending, ssrc: 2 }) },
  };
}

export function saved(bytes, name = 'call', folder = scratch()) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

export async function analysed(paths, options = {}) {
  const control = { signal: new AbortController().signal, progress: () => {} };
  const result = await analyze({ paths: [paths].flat(), ...options }, control);
  const turns = result.reports.flatMap(({ measurements }) => measurements);
  return { ...result, turns, reasons: result.refusals.map(({ reason }) => reason) };
}

export function expectWaits({ turns }, waitsMs = WAITS_MS, toleranceMs = 0.25, clock = 'ingress_ms') {
  const snapped = (ms, index) => (Math.abs(ms - waitsMs[index]) <= toleranceMs ? waitsMs[index] : ms);
  expect(turns.map((turn, index) => turn.discard_reason ?? snapped(turn.figure[clock], index))).toEqual(waitsMs);
}
