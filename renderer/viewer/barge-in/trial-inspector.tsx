// An interjection on the time axis of its call, from its first sample to the agent's last.
import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import { isReportedTrial, isStop, type ReportedTrial, type Trial } from '../../../engine/barge-in/schema.ts';
import { boundOfStops, TRIAL_FLAG_WORDS, wordsOfTrial } from '../../../engine/barge-in/summary.ts';
import type { Report } from '../../../engine/report/schema.ts';
import { capitalised, milliseconds } from '../../../engine/report/words.ts';
import { NS_PER_S } from '../../../engine/time.ts';
import { type Column, DataTable } from '../../components/data-table.tsx';
import { type Fact, Facts } from '../../components/panel.tsx';
import { type Exhibit, type Place, stepsThrough, withInstant } from '../inspector/exhibit.ts';
import { Inspector, type ReportInspectorProps } from '../inspector/inspector.tsx';
import type { Bracket, Marker, Marks } from '../inspector/scene.ts';
import { ZoomLink } from '../inspector/zoom-link.tsx';
import { Standing } from '../results/summary.tsx';
import { turnName } from '../text.ts';
import { around, clockText, spanning } from '../waveform/span.ts';
import { stopTime } from './trial-columns.tsx';

const NO_MARKS: Marks = { markers: [], brackets: [] };

function bracketsOf(report: Report, stop: ReportedTrial): Bracket[] {
  const bracket = (clock: 'ingress' | 'playout', toNs: number): Bracket => ({
    fromNs: stop.start_ns,
    toNs,
    text: `${clock} ${stopTime(report, stop, clock)} ms`,
    colour: clock,
  });
  const heard = report.measurement.played_out ? [] : [bracket('playout', stop.played_end_ns)];
  return [bracket('ingress', stop.end_ns), ...heard];
}

function marksOf(report: Report, trial: Trial): Marks {
  if (trial.start_ns === undefined) return NO_MARKS;
  const start: Marker = { atNs: trial.start_ns, label: trial.kind, colour: 'text', major: true };
  if (!isReportedTrial(trial)) return { focus: around(start.atNs, 8 * NS_PER_S), markers: [start], brackets: [] };
  const markers: Marker[] = [
    start,
    { atNs: trial.end_ns, label: 'last sound', colour: 'ingress', major: true },
    { atNs: trial.answer_start_ns, label: 'answer', colour: 'muted' },
  ];
  if (trial.resumed_ns !== null) markers.push({ atNs: trial.resumed_ns, label: 'resumed', colour: 'series-4' });
  const focus = spanning([...markers.map(({ atNs }) => atNs), trial.end_ns + 1.5 * NS_PER_S], 0.08);
  return { focus, markers, brackets: isStop(trial) ? bracketsOf(report, trial) : [] };
}

interface DetailsProps {
  readonly report: Report;
  readonly trial: Trial;
  readonly zoomTo: (instantNs: number) => void;
}

function Details({ report, trial, zoomTo }: DetailsProps): JSX.Element {
  const link = (text: string, atNs: number): JSX.Element => <ZoomLink text={text} atNs={atNs} zoomTo={zoomTo} />;
  const ofStop = (stop: ReportedTrial): Fact[] => [
    ['Stop on arrival', link(milliseconds(stop.ingress_ms, boundOfStops(report, [stop]), 3), stop.end_ns)],
    ['Stop as heard', link(milliseconds(stop.playout_ms, boundOfStops(report, [stop]), 3), stop.played_end_ns)],
    ['End uncertainty', `± ${milliseconds(stop.uncertainty_ms)}`],
    ['Resumed', stop.resumed_ns === null ? 'no' : link(clockText(stop.resumed_ns, 3), stop.resumed_ns)],
  ];
  const reported = isReportedTrial(trial) ? trial : undefined;
  const { label, detail } = wordsOfTrial(trial);
  return (
    <>
      {isStop(trial) && <Standing report={report} bound={boundOfStops(report, [trial])} />}
      <p>
        {reported ? <b>{capitalised(label)}.</b> : <b class="bad">Discarded: {label}.</b>}{' '}
        <span class="muted">{detail}</span>
      </p>
      <Facts
        facts={[
          [capitalised(trial.kind), trial.start_ns && link(clockText(trial.start_ns, 6), trial.start_ns)],
          ...(isStop(trial) ? ofStop(trial) : []),
          ['Into the answer', reported && milliseconds(reported.into_answer_ms)],
          ['Length of the answer', reported && milliseconds(reported.answer_length_ms)],
          ['Sound', trial.stimulus_id],
        ]}
      />
      {reported?.flags.map((flag) => (
        <p key={flag} class="small muted">
          {TRIAL_FLAG_WORDS[flag]}
        </p>
      ))}
    </>
  );
}

function exhibitOf(report: Report, { call, atNs }: Place, trials: readonly Trial[], trial?: Trial): Exhibit {
  const stops = trials.filter((each) => each.call === call).filter(isStop);
  return {
    id: [call, trial?.turn, atNs].join(),
    call,
    title: trial ? turnName(trial) : `Call ${call}`,
    depthMs: report.measurement.playout_target_ms,
    marks: () => withInstant(trial ? marksOf(report, trial) : NO_MARKS, atNs),
    waits: stops.map(({ start_ns, end_ns }) => ({ fromNs: start_ns, toNs: end_ns })),
    details: (zoomTo) =>
      trial ? <Details report={report} trial={trial} zoomTo={zoomTo} /> : <p>Nobody cut in here.</p>,
  };
}

export function TrialInspector({ source, report, place: chosen, onOpen }: ReportInspectorProps): JSX.Element {
  const trials = report.barge_in?.trials ?? [];
  const place: Place = chosen ?? trials.at(0) ?? report.calls[0];
  const at = trials.findIndex(({ call, turn }) => call === place.call && turn === (place.turn ?? turn));
  const exhibit = useMemo(() => exhibitOf(report, place, trials, trials[at]), [report, place]);
  const columns: Column<Trial>[] = [
    { title: 'Call', width: 44, numeric: true, cell: ({ call }) => call },
    { title: 'Cut in with', cell: ({ kind }) => kind },
    { title: 'Stop, ms', numeric: true, cell: (each) => stopTime(report, each, 'ingress') ?? wordsOfTrial(each).label },
  ];
  const flagged = (trial: Trial): boolean => !isStop(trial) || trial.flags.length > 0;
  return (
    <Inspector source={source} exhibit={exhibit} noun="interjection" steps={stepsThrough(trials, at, flagged, onOpen)}>
      <DataTable
        label="Interjections"
        columns={columns}
        rows={trials}
        current={trials[at]}
        onSelect={onOpen}
        onOpen={onOpen}
      />
    </Inspector>
  );
}
