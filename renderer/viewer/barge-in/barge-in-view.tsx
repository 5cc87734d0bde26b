import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { type BargeIn, isStop, KINDS, type Trial } from '../../../engine/barge-in/schema.ts';
import { bargeInCounts, bargeInFigures, boundOfStops } from '../../../engine/barge-in/summary.ts';
import type { Report } from '../../../engine/report/schema.ts';
import { standing } from '../../../engine/report/summary.ts';
import { BOUND_MARKS, capitalised } from '../../../engine/report/words.ts';
import { Blocks } from '../../components/blocks.tsx';
import { Chart, type Series } from '../../components/chart.tsx';
import { DataTable } from '../../components/data-table.tsx';
import { seriesColour } from '../../components/palette.ts';
import { Panel } from '../../components/panel.tsx';
import { PlainTable } from '../../components/plain-table.tsx';
import { Standing, Warnings } from '../results/summary.tsx';
import { trialColumns } from './trial-columns.tsx';

interface BargeInViewProps {
  readonly report: Report;
  readonly bargeIn: BargeIn;
  readonly current?: Trial;
  /** Without it, the view is on paper. */
  readonly onOpen?: (trial: Trial) => void;
}

function StopChart({ report, bargeIn, onOpen }: BargeInViewProps): JSX.Element {
  const { byKind, ...chart } = useMemo(() => {
    const stops = bargeIn.trials.filter(isStop);
    const byKind = KINDS.map((kind) => stops.filter((each) => each.kind === kind)).filter(({ length }) => length > 0);
    const series = byKind.map(
      (some): Series => ({
        name: capitalised(some[0].kind),
        colour: seriesColour(KINDS.indexOf(some[0].kind)),
        as: 'points',
        points: some.map(({ into_answer_ms, ingress_ms }) => ({ x: into_answer_ms, y: ingress_ms })),
      }),
    );
    const y = { title: `On arrival, ${BOUND_MARKS[boundOfStops(report, stops)]}ms`, min: 0 };
    return { byKind, series, x: { title: 'Into the answer, ms', min: 0 }, y };
  }, [report]);
  return (
    <div class="charts">
      <Chart
        title="Stop times"
        {...chart}
        paper={!onOpen}
        onPick={onOpen && ((kind, at) => onOpen(byKind[kind][at]))}
      />
    </div>
  );
}

export function BargeInView(props: BargeInViewProps): JSX.Element {
  const { report, bargeIn, current, onOpen } = props;
  const columns = useMemo(() => trialColumns(report), [report]);
  const stops = bargeIn.trials.filter(isStop);
  const stopped = stops.length > 0;
  return (
    <>
      <Warnings report={report} />
      <div class="panels">
        <Panel title="Barge-in" aside={stopped && <Standing report={report} bound={boundOfStops(report, stops)} />}>
          <Blocks blocks={bargeInFigures(bargeIn, report)} />
        </Panel>
        <Panel title="What was counted">
          <Blocks blocks={[...bargeInCounts(bargeIn), ...(stopped ? standing(report) : [])]} />
        </Panel>
      </div>
      {stopped && <StopChart {...props} />}
      {onOpen ? (
        <div class="table-frame">
          <DataTable label="Interjections" columns={columns} rows={bargeIn.trials} current={current} onOpen={onOpen} />
        </div>
      ) : (
        <Panel title="Interjections" class="long">
          <PlainTable columns={columns} rows={bargeIn.trials} />
        </Panel>
      )}
    </>
  );
}
