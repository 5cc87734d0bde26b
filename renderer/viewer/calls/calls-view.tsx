import type { JSX } from 'preact';
import type { Report, ReportCall } from '../../../engine/report/schema.ts';
import { type Column, DataTable } from '../../components/data-table.tsx';
import { Facts, Panel } from '../../components/panel.tsx';
import { Notice } from '../../components/states.tsx';
import type { Place } from '../inspector/exhibit.ts';
import type { RunSource } from '../source.ts';
import { callFacts, streamFacts, troubleIn } from './call-facts.tsx';
import { Ladder } from './ladder.tsx';

interface CallsViewProps {
  readonly source: RunSource;
  readonly report: Report;
  readonly call: ReportCall;
  readonly onSelect: (place: Place) => void;
  readonly onInspect: (place: Place) => void;
}

function outcomeOf({ failure, findings }: ReportCall): JSX.Element {
  if (failure) return <span class="bad">failed</span>;
  const trouble = findings && troubleIn(findings);
  return <span class={trouble ? 'warn' : 'muted'}>{trouble ?? 'normal'}</span>;
}

const COLUMNS: Column<ReportCall>[] = [
  { title: 'Call', width: 56, numeric: true, cell: ({ call }) => call },
  { title: 'Outcome', cell: outcomeOf },
];

/** How each call went, apart from its turns: its failure, its stream and its signalling. */
export function CallsView({ source, report, call, onSelect, onInspect }: CallsViewProps): JSX.Element {
  const showAt = source.loadCall && ((atNs: number): void => onInspect({ call: call.call, atNs }));
  const inspect = source.loadCall && (
    <button type="button" class="link" onClick={() => onInspect({ call: call.call })}>
      Inspect
    </button>
  );
  return (
    <div class="split">
      <DataTable
        label="Calls"
        columns={COLUMNS}
        rows={report.calls}
        current={call}
        onSelect={onSelect}
        onOpen={onSelect}
      />
      <div class="stack scroll grow">
        {call.failure && (
          <Notice tone="bad">
            <b>Call {call.call} failed or ended early.</b> {call.failure}
          </Notice>
        )}
        <div class="panels">
          <Panel title={`Call ${call.call}`} aside={inspect}>
            <Facts facts={callFacts(report, call)} />
          </Panel>
          {call.findings && call.findings.packets > 0 && (
            <Panel title="The agent's stream">
              <Facts facts={streamFacts(call.findings, showAt)} />
            </Panel>
          )}
        </div>
        {showAt && <Ladder key={call.call} source={source} call={call.call} showAt={showAt} />}
      </div>
    </div>
  );
}
