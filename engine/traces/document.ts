// A trace, and a run's waterfalls, as a reader meets them in the terminal or in Markdown.
import { type Block, facts, section, table, text, title } from '../report/document.ts';
import type { Bound } from '../report/schema.ts';
import { counted, figure, milliseconds, percent, signed } from '../report/words.ts';
import { percentile } from '../statistics.ts';
import type { Breakdown } from './breakdown.ts';
import { UNIX_MS_FROM } from './quantities.ts';
import { type Spread, type StageSummary, TRACE_OUTCOMES, type Trace } from './schema.ts';
import {
  describeAudioChange,
  describeEndpointer,
  OUTCOME_MEANINGS,
  OWN_VIEW,
  outcomeLabel,
  stageLabel,
  traceClocks,
} from './words.ts';

const MOST_TURNS_SHOWN = 12;
const MOST_FILES_NAMED = 3;

function cells({ n, p50_ms, p95_ms }: Spread): string[] {
  return [String(n), figure(p50_ms), figure(p95_ms)];
}

function stageTable(stages: readonly StageSummary[], inside: readonly StageSummary[] = []): Block[] {
  const row = (label: string, stage: StageSummary): string[] => {
    return [label, ...cells(stage), stage.share_at_median === null ? '' : percent(stage.share_at_median)];
  };
  const rows = stages.map((stage) => row(stageLabel(stage.name), stage));
  rows.splice(1, 0, ...inside.map((stage) => row(`  within it: ${stageLabel(stage.name)}`, stage)));
  const shares =
    stages.length > 1 && stages[0].share_at_median !== null
      ? [text('Shares are at the median. Percentiles of stages do not add up.', 'quiet')]
      : [];
  return [...table(['Stage, ms', 'turns', 'median', 'p95', 'share'], rows), ...shares];
}

function ledgerFacts(ledger: Trace['ledger']): Block[] {
  return facts(
    TRACE_OUTCOMES.map((outcome) => [
      `${ledger[outcome]} ${outcome}`,
      ledger[outcome] > 0 ? OUTCOME_MEANINGS[outcome] : undefined,
      outcome === 'error' || outcome === 'silent' ? 'caution' : undefined,
    ]),
  );
}

function turnTable(trace: Trace): Block[] {
  const { turns } = trace;
  if (turns.length > MOST_TURNS_SHOWN) return [text(`--json lists all ${turns.length} turns.`, 'quiet')];
  const clocks = traceClocks(trace);
  const rows = turns.map((turn) => [turn.id, outcomeLabel(turn), ...clocks.map(({ member }) => figure(turn[member]))]);
  return table(['Turn, ms', 'outcome', ...clocks.map(({ label }) => label.toLowerCase())], rows, 2);
}

export function traceTitle({ title: form, files }: Trace): string {
  return `${form}: ${files.length > MOST_FILES_NAMED ? counted(files.length, 'file') : files.join(', ')}`;
}

export function clockBlocks(trace: Trace): Block[] {
  const rows = traceClocks(trace).map(({ label, spread }) => [label, ...cells(spread), figure(spread.max_ms)]);
  return [
    ...table(['Clock, ms', 'turns', 'median', 'p95', 'max'], rows),
    ...stageTable(trace.summary.stages, trace.summary.inside),
  ];
}

export function ledgerBlocks({ summary, turns, ledger, notes }: Trace): Block[] {
  return [
    ...(turns.length > 0 ? ledgerFacts(ledger) : [text('It holds no turn.', 'bad')]),
    ...facts([
      ['LLM calls', summary.llm_calls_per_answered_turn?.toFixed(2).concat(' for each answered turn')],
      ['Apologies', summary.n_apologies > 0 ? `${summary.n_apologies}, counted as errors and not timed` : undefined],
      ['Retried', summary.n_retried === null ? undefined : `${counted(summary.n_retried, 'turn')} over the timeout`],
      ['Endpointer', describeEndpointer(turns)],
    ]),
    ...notes.map((note) => text(note, 'quiet')),
  ];
}

export function traceSummary(trace: Trace): Block[] {
  return [
    title(traceTitle(trace)),
    text(OWN_VIEW, 'caution'),
    ...clockBlocks(trace),
    ...section('Ledger', ledgerBlocks(trace)),
    ...section('Turns', turnTable(trace)),
  ];
}

/** A recording has no clock, and counts from its own start. */
function describeOffset(offsetMs: number): string {
  const start = offsetMs > UNIX_MS_FROM ? new Date(offsetMs).toJSON() : undefined;
  return start
    ? `The audio starts at ${start} on the trace's clock.`
    : `${signed(offsetMs, 0)} ms, the trace's less the run's`;
}

function findings({ waterfalls, clock_offset_ms }: Breakdown): Block[] {
  const changes = Map.groupBy(
    waterfalls.flatMap((turn) => turn.audio_changes ?? []),
    ({ direction, change }) => `${direction} ${change}`,
  );
  return facts([
    ['Endpointer', describeEndpointer(waterfalls)],
    ['Clock offset', clock_offset_ms === undefined ? undefined : describeOffset(clock_offset_ms)],
    ...[...changes.values()].map((alike) => {
      const sizes = alike.flatMap(({ by_ms }) => by_ms ?? []);
      const typical = { ...alike[0], by_ms: sizes.length > 0 ? percentile(sizes, 50) : undefined };
      return [
        counted(alike.length, 'turn'),
        describeAudioChange(typical),
        sizes.length > 0 ? 'caution' : undefined,
      ] as const;
    }),
  ]);
}

export function breakdownBlocks(breakdown: Breakdown, bound: Bound): Block[] {
  const { title: evidence, stages, waterfalls, ledger, notes } = breakdown;
  const medianMs = percentile(
    waterfalls.map(({ total_ms }) => total_ms),
    50,
  );
  const whole = waterfalls.length > 0 ? ` The median wait on arrival is ${milliseconds(medianMs, bound)}.` : '';
  return [
    text(`${evidence}.${whole}`),
    ...stageTable(stages),
    ...findings(breakdown),
    ...(ledger ? ledgerFacts(ledger) : []),
    ...notes.map((note) => text(note, 'quiet')),
  ];
}

export function breakdownSummary(breakdown: Breakdown, bound: Bound): Block[] {
  return section('Where the time went', breakdownBlocks(breakdown, bound));
}
