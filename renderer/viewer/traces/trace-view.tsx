// An agent's own trace: its clocks, its ledger, and each turn's stages.
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { figure } from '../../../engine/report/words.ts';
import type { Waterfall } from '../../../engine/traces/breakdown.ts';
import { clockBlocks, ledgerBlocks, traceTitle } from '../../../engine/traces/document.ts';
import type { Trace, TraceTurn } from '../../../engine/traces/schema.ts';
import { OWN_VIEW, outcomeLabel, outputLabel, traceClocks } from '../../../engine/traces/words.ts';
import { Blocks } from '../../components/blocks.tsx';
import { type Column, DataTable } from '../../components/data-table.tsx';
import { Facts, Panel } from '../../components/panel.tsx';
import { Notice } from '../../components/states.tsx';
import { type Axis, axisOf } from './steps.ts';
import { StageBar, WaterfallTable } from './waterfall.tsx';

function stagesOf({ stages_ms }: TraceTurn): Waterfall['stages'] {
  return Object.entries(stages_ms).map(([name, ms]) => ({ name, ms }));
}

function columnsOf(trace: Trace, axis: Axis): Column<TraceTurn>[] {
  const clocks = traceClocks(trace).map(({ label, member }) => ({
    title: `${label}, ms`,
    width: 140,
    numeric: true,
    cell: (turn: TraceTurn) => figure(turn[member]),
    sortBy: (turn: TraceTurn) => turn[member] ?? undefined,
  }));
  return [
    { title: 'Turn', width: 200, cell: ({ id }) => id },
    { title: 'Outcome', width: 150, cell: outcomeLabel, sortBy: outcomeLabel },
    ...clocks,
    { title: 'Stages', cell: (turn) => <StageBar stages={stagesOf(turn)} axis={axis} /> },
  ];
}

function TurnPanel({ turn, axis }: { turn: TraceTurn; axis: Axis }): JSX.Element {
  const stages = stagesOf(turn);
  return (
    <Panel title={`Turn ${turn.id}: ${outcomeLabel(turn)}`}>
      {stages.length > 0 ? <WaterfallTable stages={stages} axis={axis} /> : <p class="muted">It has no stages.</p>}
      <Facts
        facts={(turn.outputs ?? []).map((output) => [outputLabel(output), `after ${figure(output.after_ms)} ms`])}
      />
    </Panel>
  );
}

export function TraceView({ trace }: { trace: Trace }): JSX.Element {
  const { turns, summary } = trace;
  const [chosen, choose] = useState(() => turns.find(({ outcome }) => outcome === 'responded') ?? turns.at(0));
  const [axis, columns] = useMemo(() => {
    const axis = axisOf(summary.stages, turns.map(stagesOf));
    return [axis, columnsOf(trace, axis)] as const;
  }, [trace]);
  return (
    <>
      <Notice tone="warn">{OWN_VIEW}</Notice>
      <div class="panels">
        <Panel title={traceTitle(trace)}>
          <Blocks blocks={clockBlocks(trace)} />
        </Panel>
        <Panel title="Ledger">
          <Blocks blocks={ledgerBlocks(trace)} />
        </Panel>
      </div>
      {chosen && <TurnPanel turn={chosen} axis={axis} />}
      {chosen && (
        <div class="table-frame">
          <DataTable
            label="Turns of the trace"
            columns={columns}
            rows={turns}
            current={chosen}
            onSelect={choose}
            onOpen={choose}
          />
        </div>
      )}
    </>
  );
}
