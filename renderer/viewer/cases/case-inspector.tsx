// A verdict on the time axis of its call, at the packets that show it.

import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { spanInWords } from '../../../engine/cases/judging/judgement.ts';
import type { CaseVerdict } from '../../../engine/cases/schema.ts';
import { caseTitle, isUnexpected } from '../../../engine/cases/summary.ts';
import type { Report } from '../../../engine/report/schema.ts';
import { NS_PER_MS, NS_PER_S } from '../../../engine/time.ts';
import { type Column, DataTable } from '../../components/data-table.tsx';
import { Facts } from '../../components/panel.tsx';
import { type Exhibit, type Place, stepsThrough, withInstant } from '../inspector/exhibit.ts';
import { Inspector, type ReportInspectorProps } from '../inspector/inspector.tsx';
import type { Bracket, Marks } from '../inspector/scene.ts';
import { ZoomLink } from '../inspector/zoom-link.tsx';
import { clockText, spanning } from '../waveform/span.ts';
import { VerdictBadge } from './verdict-badge.tsx';

const COLUMNS: Column<CaseVerdict>[] = [
  { title: 'Case', cell: caseTitle },
  { title: 'Verdict', width: 116, cell: (one) => <VerdictBadge one={one} /> },
];

/** From a deadline to what came after it. */
function overrunsOf({ evidence, verdict }: CaseVerdict): Bracket[] {
  const [limit, late] = evidence.slice(-2);
  if (verdict !== 'fail' || !late?.from || limit.from) return [];
  const text = `${spanInWords((late.at_ns - limit.at_ns) / NS_PER_MS)} over`;
  return [{ fromNs: limit.at_ns, toNs: late.at_ns, text, colour: 'bad' }];
}

function marksOf(one: CaseVerdict): Marks {
  const { evidence } = one;
  const overruns = overrunsOf(one);
  const instantsNs = evidence.flatMap(({ at_ns }) => [at_ns - NS_PER_S, at_ns + NS_PER_S]);
  return {
    focus: evidence.length > 0 ? spanning(instantsNs, 0.04) : undefined,
    markers: evidence.map(({ at_ns, label, from }, index) => ({
      atNs: at_ns,
      label,
      colour: from ?? 'bad',
      major: index === 0 || index === evidence.length - 1,
    })),
    brackets: overruns,
    highlights: overruns,
  };
}

function Details({ one, zoomTo }: { one: CaseVerdict; zoomTo: (instantNs: number) => void }): JSX.Element {
  return (
    <>
      <p>
        <VerdictBadge one={one} /> {one.reason}
      </p>
      <Facts
        facts={one.evidence.map(({ at_ns, label, packet }) => [
          packet ? `#${packet} ${label}` : label,
          <ZoomLink key={at_ns} text={clockText(at_ns, 3)} atNs={at_ns} zoomTo={zoomTo} />,
        ])}
      />
      <p class="small muted">
        {one.rule} {one.rfc && `${one.rfc}. `}Packets are numbered as in {one.capture}.
      </p>
    </>
  );
}

function exhibitOf(report: Report, { call, atNs }: Place, one: CaseVerdict | undefined): Exhibit {
  return {
    id: [call, atNs].join(),
    call,
    title: one ? caseTitle(one) : `Call ${call}`,
    depthMs: report.measurement.playout_target_ms,
    marks: () => withInstant(one ? marksOf(one) : { markers: [], brackets: [] }, atNs),
    waits: [],
    details: (zoomTo) => (one ? <Details one={one} zoomTo={zoomTo} /> : <p>It was stopped before its verdict.</p>),
  };
}

export function CaseInspector({ source, report, place: chosen, onOpen }: ReportInspectorProps): JSX.Element {
  const { cases: verdicts = [], calls } = report;
  const place: Place = chosen ?? verdicts.find(isUnexpected) ?? verdicts.at(0) ?? calls[0];
  const at = verdicts.findIndex(({ call }) => call === place.call);
  const exhibit = useMemo(() => exhibitOf(report, place, verdicts[at]), [report, place]);
  const flagged = (one: CaseVerdict): boolean => isUnexpected(one) || (one.applies && one.verdict === 'inconclusive');
  return (
    <Inspector source={source} exhibit={exhibit} noun="case" steps={stepsThrough(verdicts, at, flagged, onOpen)}>
      <DataTable
        label="Cases"
        columns={COLUMNS}
        rows={verdicts}
        current={verdicts[at]}
        onSelect={onOpen}
        onOpen={onOpen}
      />
    </Inspector>
  );
}
