// Where a run's waits went: the stages over all turns, and each turn's waterfall.
import type { ComponentChildren, JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Bound } from '../../../engine/report/schema.ts';
import { figure, milliseconds } from '../../../engine/report/words.ts';
import type { Breakdown, Waterfall } from '../../../engine/traces/breakdown.ts';
import { breakdownBlocks } from '../../../engine/traces/document.ts';
import { describeAudioChange, describeEndpointer } from '../../../engine/traces/words.ts';
import { Blocks } from '../../components/blocks.tsx';
import { Button } from '../../components/button.tsx';
import { type Column, DataTable } from '../../components/data-table.tsx';
import { Panel } from '../../components/panel.tsx';
import { turnName } from '../text.ts';
import { type Axis, axisOf } from './steps.ts';
import { StageBar, WaterfallTable } from './waterfall.tsx';

interface BreakdownViewProps {
  readonly breakdown: Breakdown;
  readonly bound: Bound;
  readonly onInspect?: (place: { call: number; turn: number }) => void;
}

export function medianTurn(waterfalls: readonly Waterfall[]): Waterfall | undefined {
  return waterfalls.toSorted((a, b) => a.total_ms - b.total_ms)[Math.ceil(waterfalls.length / 2) - 1];
}

interface TurnWaterfallProps {
  readonly turn: Waterfall;
  readonly bound: Bound;
  readonly axis: Axis;
  readonly aside: ComponentChildren;
}

export function TurnWaterfall({ turn, bound, axis, aside }: TurnWaterfallProps): JSX.Element {
  const remarks = [describeEndpointer([turn]), ...(turn.audio_changes ?? []).map(describeAudioChange)];
  return (
    <Panel title={`${turnName(turn)}: ${milliseconds(turn.total_ms, bound)}`} aside={aside}>
      <WaterfallTable stages={turn.stages} axis={axis} />
      {remarks.map((remark) => remark && <p key={remark}>{remark}</p>)}
    </Panel>
  );
}

export function BreakdownView({ breakdown, bound, onInspect }: BreakdownViewProps): JSX.Element {
  const { waterfalls, stages } = breakdown;
  const [chosen, choose] = useState(() => medianTurn(waterfalls));
  const [axis, columns] = useMemo(() => {
    const axis = axisOf(
      stages,
      waterfalls.map((turn) => turn.stages),
    );
    const columns: Column<Waterfall>[] = [
      { title: 'Call', width: 60, numeric: true, cell: ({ call }) => call, sortBy: ({ call }) => call },
      { title: 'Turn', width: 60, numeric: true, cell: ({ turn }) => turn, sortBy: ({ turn }) => turn },
      {
        title: 'Wait, ms',
        width: 100,
        numeric: true,
        cell: ({ total_ms }) => figure(total_ms, bound),
        sortBy: ({ total_ms }) => total_ms,
      },
      { title: 'Stages', cell: (turn) => <StageBar stages={turn.stages} axis={axis} /> },
    ];
    return [axis, columns] as const;
  }, [breakdown, bound]);
  return (
    <>
      <div class="panels">
        <Panel title="Where the time went">
          <Blocks blocks={breakdownBlocks(breakdown, bound)} />
        </Panel>
        {chosen && (
          <TurnWaterfall
            turn={chosen}
            bound={bound}
            axis={axis}
            aside={onInspect && <Button onClick={() => onInspect(chosen)}>Inspect</Button>}
          />
        )}
      </div>
      {chosen && (
        <div class="table-frame">
          <DataTable
            label="Stages of each turn"
            columns={columns}
            rows={waterfalls}
            current={chosen}
            onSelect={choose}
            onOpen={choose}
          />
        </div>
      )}
    </>
  );
}
