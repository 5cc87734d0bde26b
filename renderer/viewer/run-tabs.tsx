// The tabs that a run has, which depend on what it holds.

import type { ComponentChildren, JSX } from 'preact';
import { areTimedTurns, isReported, type Report } from '../../engine/report/schema.ts';
import { Facts, Panel } from '../components/panel.tsx';
import { BargeInView } from './barge-in/barge-in-view.tsx';
import { TrialInspector } from './barge-in/trial-inspector.tsx';
import { CallsView } from './calls/calls-view.tsx';
import { CaseInspector } from './cases/case-inspector.tsx';
import { CasesView } from './cases/cases-view.tsx';
import type { Place } from './inspector/exhibit.ts';
import { TurnInspector } from './inspector/turn-inspector.tsx';
import { Evidence, Method } from './results/method.tsx';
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
  const inspector = (): JSX.Element => {
    const shown = { source, report, onOpen: select };
    if (report.cases) return <CaseInspector {...shown} place={place} />;
    if (report.barge_in) return <TrialInspector {...shown} place={place} />;
    return <TurnInspector {...shown} place={place ?? report.measurements.find(isReported) ?? call} whatIf={whatIf} />;
  };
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

function resultsTab({ source, report, place, inspect }: RunState): RunTab {
  const { cases, barge_in: bargeIn, measurements } = report;
  const isCurrent = ({ call, turn }: Place): boolean => call === place?.call && turn === place.turn;
  if (cases)
    return page('results', 'Results', () => <CasesView verdicts={cases} onOpen={source.loadCall && inspect} />);
  if (bargeIn) {
    return page('results', 'Results', () => (
      <BargeInView report={report} bargeIn={bargeIn} current={bargeIn.trials.find(isCurrent)} onOpen={inspect} />
    ));
  }
  const body = (): JSX.Element => (
    <ResultsView report={report} current={measurements.find(isCurrent)} onOpen={inspect} />
  );
  return { id: 'results', title: 'Results', body };
}

export function reportTabs(state: RunState): RunTab[] {
  const { source, whatIf, report } = state;
  return [
    resultsTab(state),
    ...callTabs(state),
    ...stageTabs(state),
    ...(whatIf.reports.length > 1 && areTimedTurns(whatIf.reports)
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
        <Evidence report={report} />
      </div>
    )),
  ];
}
