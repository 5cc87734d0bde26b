import type { Waterfall } from '../../../engine/traces/breakdown.ts';

export interface Step {
  readonly name: string;
  readonly startMs: number;
  readonly ms: number;
}

/** What all the turns of a view share, so that their bars and colours compare. */
export interface Axis {
  readonly names: readonly string[];
  readonly fromMs: number;
  readonly toMs: number;
}

export function stepsOf(stages: Waterfall['stages']): Step[] {
  let endMs = 0;
  return stages.map(({ name, ms }) => {
    const startMs = endMs;
    endMs += ms;
    return { name, startMs, ms };
  });
}

export function axisOf(stages: readonly { readonly name: string }[], turns: readonly Waterfall['stages'][]): Axis {
  let [fromMs, toMs] = [0, 0];
  for (const { startMs, ms } of turns.flatMap(stepsOf)) {
    fromMs = Math.min(fromMs, startMs + ms);
    toMs = Math.max(toMs, startMs + ms);
  }
  return { names: stages.map(({ name }) => name), fromMs, toMs };
}
