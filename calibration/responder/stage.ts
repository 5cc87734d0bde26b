import { RunClock } from '../../engine/run-clock.ts';
import type { Stage } from './answerer.ts';
import type { OpenListener } from './listeners.ts';
import type { ResponderOptions } from './options.ts';
import { loadVoice, type Voice } from './voice.ts';

/** Loads the responder's voice at each rate, and starts its rotation of delays. */
export async function stageFor(
  options: ResponderOptions,
  { sampleRatesHz, aheadMs }: Pick<OpenListener, 'sampleRatesHz' | 'aheadMs'>,
  clock = new RunClock(),
): Promise<Stage> {
  const voices = new Map<number, Voice>();
  for (const rate of new Set(sampleRatesHz)) voices.set(rate, await loadVoice(options, rate));
  const { delaysMs, offGridEvery, stopDelaysMs } = options;
  let [answers, stops] = [0, 0];
  return {
    options,
    aheadMs,
    clock,
    voiceAt: (rate) => voices.get(rate) as Voice,
    nextProgramme: () => ({
      delayMs: delaysMs[answers++ % delaysMs.length],
      offGrid: offGridEvery !== undefined && answers % offGridEvery === 0,
    }),
    nextStopDelayMs: () => stopDelaysMs?.[stops++ % stopDelaysMs.length],
  };
}
