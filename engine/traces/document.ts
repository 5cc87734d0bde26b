// A trace, and a run's waterfalls, as a reader meets them in the terminal or in Markdown.
import { type Block, facts, section, table, text, title } from '../report/document.ts';
import type { Bound } from '../report/schema.ts';
import { grouped, percentile } from '../report/statistics.ts';
import { counted, figure, milliseconds, percent, signed } from '../report/words.ts';
import type { Breakdown } from './breakdown.ts';
import { type Spread, type StageSummary, TRACE_OUTCOMES, type Trace } from './schema.ts';
import { describeAudioChange, OUTCOME_MEANINGS, OWN_VIEW, stageLabel } from './words.ts';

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
    stages.length > 1 ? [text('Shares are at the median. Percentiles of stages do not add up.', 'quiet')] : [];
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

function turnTable({ turns, summary }: Trace): Block[] {
  if (turns.length > MOST_TURNS_SHOWN) return [text(`--json lists all ${turns.length} turns.`, 'quiet')];
  const columns = [
    ['first out', 'first_output_ms', summary.first_output],
    ['its own', 'own_figure_ms', summary.own_figure],
    ['answer', 'answer_ms', summary.answer],
  ] as const;
  const shown = columns.filter(([, , spread]) => spread !== null);
  const rows = turns.map((turn) => [
    turn.id,
    turn.retried ? `${turn.outcome}, retried` : turn.outcome,
    ...shown.map(([, name]) => figure(turn[name])),
  ]);
  return table(['Turn, ms', 'outcome', ...shown.map(([label]) => label)], rows, 2);
}

export function traceSummary(trace: Trace): Block[] {
  const { summary, files, turns } = trace;
  const clocks = [
    ['To first output', summary.first_output],
    ["The framework's own figure", summary.own_figure],
    ['To the answer', summary.answer],
  ] as const;
  const clockRows = clocks.flatMap(([label, spread]) =>
    spread ? [[label, ...cells(spread), figure(spread.max_ms)]] : [],
  );
  const fired = turns.reduce((sum, turn) => sum + (turn.endpointer?.fired ?? 0), 0);
  return [
    title(`${trace.title}: ${files.length > MOST_FILES_NAMED ? counted(files.length, 'file') : files.join(', ')}`),
    text(OWN_VIEW, 'caution'),
    ...table(['Clock, ms', 'turns', 'median', 'p95', 'max'], clockRows),
    ...stageTable(summary.stages, summary.inside),
    ...section('Ledger', [
      ...(turns.length > 0 ? ledgerFacts(trace.ledger) : [text('It holds no turn.', 'bad')]),
      ...facts([
        ['LLM calls', summary.llm_calls_per_answered_turn?.toFixed(2).concat(' for each answered turn')],
        ['Apologies', summary.n_apologies > 0 ? `${summary.n_apologies}, counted as errors and not timed` : undefined],
        ['Retried', summary.n_retried === null ? undefined : `${counted(summary.n_retried, 'turn')} over the timeout`],
        ['Endpointer', fired > 0 ? `fired ${counted(fired, 'time')} inside a question` : undefined],
      ]),
      ...turnTable(trace),
    ]),
    ...section(
      'Also',
      trace.notes.map((note) => text(note)),
    ),
  ];
}

function findings({ waterfalls, clock_offset_ms }: Breakdown): Block[] {
  const total = (name: 'fired' | 'held'): number =>
    waterfalls.reduce((sum, turn) => sum + (turn.endpointer?.[name] ?? 0), 0);
  const [fired, held] = [total('fired'), total('held')];
  const changes = grouped(
    waterfalls.flatMap((turn) => turn.audio_changes ?? []),
    ({ direction, change }) => `${direction} ${change}`,
  );
  return facts([
    [
      'Endpointer',
      fired + held > 0
        ? `Inside questions it fired ${counted(fired, 'time')}, and held through ${counted(held, 'pause')}.`
        : undefined,
    ],
    [
      'Clock offset',
      clock_offset_ms === undefined ? undefined : `${signed(clock_offset_ms, 0)} ms, the trace's less the run's`,
    ],
    ...[...changes.values()].map((alike) => {
      const sizes = alike.flatMap(({ by_ms }) => by_ms ?? []);
      const typical = { ...alike[0], by_ms: sizes.length > 0 ? percentile(sizes, 50) : undefined };
      return [
        counted(alike.length, 'turn'),
        `${describeAudioChange(typical)}.`,
        sizes.length > 0 ? 'caution' : undefined,
      ] as const;
    }),
  ]);
}

export function breakdownSummary(breakdown: Breakdown, bound: Bound): Block[] {
  const { title: evidence, stages, waterfalls, ledger, notes } = breakdown;
  const medianMs = percentile(
    waterfalls.map(({ total_ms }) => total_ms),
    50,
  );
  const whole = waterfalls.length > 0 ? ` The median wait on arrival is ${milliseconds(medianMs, bound)}.` : '';
  return section('Where the time went', [
    text(`${evidence}.${whole}`),
    ...stageTable(stages),
    ...findings(breakdown),
    ...(ledger ? ledgerFacts(ledger) : []),
    ...notes.map((note) => text(note, 'quiet')),
  ]);
}
