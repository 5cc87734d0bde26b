// The tabs that a run has, which depend on what it holds.
import type { ComponentChildren, JSX } from 'preact';
import { isReported, type Report } from '../../engine/report/schema.ts';
import { Facts, Panel } from '../components/panel.tsx';
import { CallsView } from './calls/calls-view.tsx';
import { type Place, TurnInspector } from './inspector/turn-inspector.tsx';
import { Method } from './results/method.tsx';
import { ResultsView } from './results/results-view.tsx';
import { SideBySide } from './results/side-by-side.tsx';
import type { RunSource } from './source.ts';
import { BreakdownView } from './traces/breakdown-view.tsx';
import { TraceView } from './traces/trace-view.tsx';
import type { WhatIf } from './use-what-if.ts';

export interface RunTab {
  readonly id: string;
  readonly title: string;
  readonly body: () => JSX.Element;
}

export interface RunState {
  readonly source: RunSource;
  readonly whatIf: WhatIf;
  readonly report: Report;
  /** Undefined until the user has chosen one. */
  readonly place: Place | undefined;
  readonly select: (place: Place) => void;
  readonly inspect: (place: Place) => void;
}

function page(id: string, title: string, content: () => ComponentChildren): RunTab {
  return {
    id,
    title,
    body: () => (
      <div key={id} class="stack scroll grow">
        {content()}
      </div>
    ),
  };
}

function callTabs({ source, whatIf, report, place, select, inspect }: RunState): RunTab[] {
  const call = report.calls.find((each) => each.call === place?.call) ?? report.calls[0];
  if (!call) return [];
  const inspector = (): JSX.Element => (
    <TurnInspector
      source={source}
      report={report}
      place={place ?? report.measurements.find(isReported) ?? call}
      whatIf={whatIf}
      onOpen={select}
    />
  );
  const calls = (): JSX.Element => (
    <CallsView source={source} report={report} call={call} onSelect={select} onInspect={inspect} />
  );
  return [
    ...(source.loadCall ? [{ id: 'inspector', title: 'Inspector', body: inspector }] : []),
    { id: 'calls', title: 'Calls', body: calls },
  ];
}

function stageTabs({ source, report: { breakdowns = [], results }, inspect }: RunState): RunTab[] {
  return breakdowns.map((breakdown, index) =>
    page(`stages-${index}`, breakdowns.length > 1 ? `Stages ${index + 1}` : 'Stages', () => (
      <BreakdownView
        key={breakdown}
        breakdown={breakdown}
        bound={results.bound}
        onInspect={source.loadCall && inspect}
      />
    )),
  );
}

export function traceTabs({ traces = [] }: RunSource): RunTab[] {
  return traces.map((trace, index) =>
    page(`trace-${index}`, traces.length > 1 ? `Trace ${index + 1}` : 'Trace', () => <TraceView trace={trace} />),
  );
}

export function reportTabs(state: RunState): RunTab[] {
  const { source, whatIf, report, place, inspect } = state;
  const current = report.measurements.find(({ call, turn }) => call === place?.call && turn === place.turn);
  return [
    { id: 'results', title: 'Results', body: () => <ResultsView report={report} current={current} onOpen={inspect} /> },
    ...callTabs(state),
    ...stageTabs(state),
    ...(whatIf.reports.length > 1
      ? [page('groups', 'Side by side', () => <SideBySide reports={whatIf.reports} />)]
      : []),
    page('method', 'Method', () => (
      <div class="stack reading">
        {source.provenance?.length ? (
          <Panel title="This report">
            <Facts facts={source.provenance} />
          </Panel>
        ) : null}
        <Method report={report} />
      </div>
    )),
  ];
}
