import { nearestRank } from '../statistics.ts';
import type { Spread, StageSummary, Stages, Trace, TraceTurn } from './schema.ts';
import { TRACE_OUTCOMES } from './schema.ts';

function spreadOf<Turn>(turns: readonly Turn[], msOf: (turn: Turn) => number | null | undefined): Spread | null {
  const values = new Float64Array(turns.length);
  let count = 0;
  for (const turn of turns) {
    const ms = msOf(turn);
    if (typeof ms === 'number') values[count++] = ms;
  }
  if (count === 0) return null;
  const sorted = values.subarray(0, count).sort();
  const at = (percent: number): number => nearestRank(sorted, percent);
  return { n: sorted.length, p50_ms: at(50), p95_ms: at(95), max_ms: at(100) };
}

function stageSpreads(turns: readonly Stages[]): (Spread & { name: string })[] {
  // The fullest turn goes first, since it knows the order of the stages.
  let fullest: string[] = [];
  const byName = new Map<string, number[]>();
  for (const stages of turns) {
    const names = Object.keys(stages);
    if (names.length > fullest.length) fullest = names;
    for (const name of names) byName.getOrInsertComputed(name, () => []).push(stages[name]);
  }
  return [...new Set([...fullest, ...byName.keys()])].flatMap((name) => {
    const spread = spreadOf(byName.get(name) ?? [], (ms) => ms);
    return spread ? [{ name, ...spread }] : [];
  });
}

export function summariseStages(turns: readonly Stages[]): StageSummary[] {
  const spreads = stageSpreads(turns);
  const totalMs = spreads.reduce((sum, { p50_ms }) => sum + p50_ms, 0);
  const shareable = totalMs > 0 && spreads.every(({ p50_ms }) => p50_ms >= 0);
  return spreads.map((spread) => ({ ...spread, share_at_median: shareable ? spread.p50_ms / totalMs : null }));
}

export function ledgerOf(turns: readonly TraceTurn[]): Trace['ledger'] {
  const ledger = Object.fromEntries(TRACE_OUTCOMES.map((outcome) => [outcome, 0])) as Trace['ledger'];
  for (const { outcome } of turns) ledger[outcome]++;
  return ledger;
}

export function summarise(turns: readonly TraceTurn[]): Trace['summary'] {
  const responded = turns.filter(({ outcome }) => outcome === 'responded');
  const total = (count: (turn: TraceTurn) => number): number => turns.reduce((sum, turn) => sum + count(turn), 0);
  const llmCalls = total((turn) => turn.llm_calls ?? 0);
  const inside = stageSpreads(responded.map((turn) => turn.inside_ms ?? {}));
  return {
    first_output: spreadOf(responded, (turn) => turn.first_output_ms),
    own_figure: spreadOf(responded, (turn) => turn.own_figure_ms),
    answer: spreadOf(responded, (turn) => turn.answer_ms),
    stages: summariseStages(responded.map((turn) => turn.stages_ms)),
    inside: inside.map((spread) => ({ ...spread, share_at_median: null })),
    llm_calls_per_answered_turn: llmCalls > 0 && responded.length > 0 ? llmCalls / responded.length : null,
    n_apologies: total((turn) => turn.outputs?.filter(({ kind }) => kind === 'apology').length ?? 0),
    n_retried: turns.some((turn) => turn.retried !== undefined) ? total((turn) => Number(turn.retried ?? 0)) : null,
  };
}
