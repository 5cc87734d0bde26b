// Waterfalls and ledgers in the printed report, where nothing can be chosen or scrolled.
import type { JSX } from 'preact';
import type { Bound } from '../../../engine/report/schema.ts';
import type { Breakdown } from '../../../engine/traces/breakdown.ts';
import { breakdownBlocks, traceSummary } from '../../../engine/traces/document.ts';
import type { Trace } from '../../../engine/traces/schema.ts';
import { Blocks } from '../../components/blocks.tsx';
import { Panel } from '../../components/panel.tsx';
import { medianTurn, TurnWaterfall } from './breakdown-view.tsx';
import { axisOf } from './steps.ts';

export function BreakdownOnPaper({ breakdown, bound }: { breakdown: Breakdown; bound: Bound }): JSX.Element {
  const turn = medianTurn(breakdown.waterfalls);
  return (
    <>
      <Panel title="Where the time went">
        <Blocks blocks={breakdownBlocks(breakdown, bound)} />
      </Panel>
      {turn && (
        <TurnWaterfall
          turn={turn}
          bound={bound}
          axis={axisOf(breakdown.stages, [turn.stages])}
          aside="The median turn"
        />
      )}
    </>
  );
}

export function TraceOnPaper({ trace }: { trace: Trace }): JSX.Element {
  return (
    <article class="panel">
      <Blocks blocks={traceSummary(trace)} />
    </article>
  );
}
