import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Report } from '../../engine/report/schema.ts';
import { Button } from '../components/button.tsx';
import { Empty } from '../components/states.tsx';
import { Tabs } from '../components/tabs.tsx';
import type { Place } from './inspector/exhibit.ts';
import { reportTabs, traceTabs } from './run-tabs.tsx';
import type { RunSource } from './source.ts';
import { groupName } from './text.ts';
import { useWhatIf } from './use-what-if.ts';
import { WhatIfBar, WhatIfNotice } from './what-if-bar.tsx';

interface RunViewProps {
  /** Its `reports` must stay the same array while it is the same run. Give another run another `key`. */
  readonly source: RunSource;
  /** The host's own buttons, at the end of the toolbar. */
  readonly actions?: ComponentChildren;
}

/** Everything about one run. It fills a flex column. */
export function RunView({ source, actions }: RunViewProps): JSX.Element {
  const whatIf = useWhatIf(source);
  const [group, setGroup] = useState(0);
  const [tabId, setTabId] = useState<string>();
  const [place, setPlace] = useState<Place>();
  const [asking, setAsking] = useState(false);
  const report: Report | undefined = whatIf.reports[group];

  const select = ({ call, turn, atNs }: Place): void => setPlace({ call, turn, atNs });
  function inspect(to: Place): void {
    select(to);
    if (source.loadCall) setTabId('inspector');
  }
  function chooseGroup(index: number): void {
    setGroup(index);
    setPlace(undefined);
  }

  const ofReport = report
    ? reportTabs({ source: { ...source, shownReport: group }, whatIf, report, place, select, inspect })
    : [];
  const tabs = [...ofReport, ...traceTabs(source)];
  const tab = tabs.find(({ id }) => id === tabId) ?? tabs[0];
  return (
    <div class="run-view">
      <header class="toolbar">
        <h1 class="clip" title={source.title}>
          {source.title}
        </h1>
        {source.reports.length > 1 && (
          <select
            aria-label="Report"
            value={group}
            onChange={(event) => chooseGroup(event.currentTarget.selectedIndex)}
          >
            {source.reports.map((each, index) => (
              <option key={index} value={index}>
                {groupName(each, source.reports)}
              </option>
            ))}
          </select>
        )}
        <Tabs label="Views of the run" tabs={tabs} current={tab?.id} onChange={setTabId} />
        <span class="grow" />
        {source.rejudge && report && !report.cases && (
          <Button
            kind="quiet"
            icon="sliders"
            pressed={asking}
            title="Judge the run again with other settings"
            onClick={() => setAsking(!asking)}
          >
            What if
          </Button>
        )}
        {actions}
      </header>
      {asking && report && <WhatIfBar whatIf={whatIf} playedOut={report.measurement.played_out} />}
      <div key={group} class="tab-panel" role="tabpanel" aria-label={tab?.title}>
        {tab ? tab.body() : <Empty title="Nothing to show" detail="This run holds no calls." />}
      </div>
      {whatIf.changed && report && <WhatIfNotice whatIf={whatIf} stored={source.reports[group]} shown={report} />}
    </div>
  );
}
