import type { JSX } from 'preact';
import type { DiscardReason, TurnFlag } from '../../../engine/analysis/turn.ts';
import type { Bound, Distribution, Report, Results } from '../../../engine/report/schema.ts';
import { percentile } from '../../../engine/report/statistics.ts';
import {
  ANSWER_SOURCE_WORDS,
  BOUND_WORDS,
  CLOCK_WORDS,
  capitalised,
  counted,
  DISCARD_WORDS,
  FLAG_WORDS,
  figure,
  indexRanges,
  milliseconds,
  REFERENCE_POINT_WORDS,
  type Words,
} from '../../../engine/report/words.ts';
import { Badge } from '../../components/badge.tsx';
import { Panel } from '../../components/panel.tsx';
import { Notice } from '../../components/states.tsx';

export function Standing({ report: { measurement }, bound: kind }: { report: Report; bound: Bound }): JSX.Element {
  const [point, bound] = [REFERENCE_POINT_WORDS[measurement.reference_point], BOUND_WORDS[kind]];
  return (
    <span class="row wrap standing">
      <Badge title={measurement.reference_point_notes}>{point.label}</Badge>
      <Badge tone={kind === 'estimate' ? 'good' : 'warn'} title={bound.detail}>
        {bound.label}
      </Badge>
      {measurement.non_standard.length > 0 && (
        <Badge tone="warn" title={`Changed: ${measurement.non_standard.join(', ')}`}>
          non-standard
        </Badge>
      )}
    </span>
  );
}

function Median({ report, clock }: { report: Report; clock: 'ingress' | 'playout' }): JSX.Element {
  const { results, instrument, measurement } = report;
  const errorMs = instrument.calibration?.[clock].p95_abs_error_ms;
  const pointMs = measurement.declaration?.uncertainty_ms ?? measurement.reference_point_uncertainty_ms;
  const parts = [
    `± ${milliseconds(results.onset_definition_uncertainty_ms.p50)} onset definition`,
    errorMs === undefined ? 'instrument not calibrated' : `± ${milliseconds(errorMs, 'estimate', 2)} instrument (p95)`,
    ...(pointMs ? [`± ${milliseconds(pointMs, 'estimate', 2)} reference point`] : []),
  ];
  return (
    <div class={`median ${clock}`} title={CLOCK_WORDS[clock].detail}>
      <span>{measurement.played_out ? 'Ingress and playout' : capitalised(clock)}, median</span>
      <strong>{milliseconds(results[clock].p50_ms, results.bound)}</strong>
      {results.n_reported > 0 &&
        parts.map((part) => (
          <span key={part} class="small muted">
            {part}
          </span>
        ))}
    </div>
  );
}

function Headline({ report }: { report: Report }): JSX.Element {
  const roundTripsMs = report.calls.flatMap((call) => call.rtcp_round_trip_ms ?? []);
  return (
    <Panel title="Response latency" aside={<Standing report={report} bound={report.results.bound} />}>
      <div class="medians">
        <Median report={report} clock="ingress" />
        {!report.measurement.played_out && <Median report={report} clock="playout" />}
      </div>
      {report.bound_reasons.map(({ why, remedy }) => (
        <p key={why} class="small">
          {why} <span class="muted">{remedy}</span>
        </p>
      ))}
      {roundTripsMs.length > 0 && (
        <p class="small muted">
          The figures include a round trip of {milliseconds(percentile(roundTripsMs, 50))}, by RTCP.
        </p>
      )}
    </Panel>
  );
}

function Clocks({ report: { results, results_by_turn, measurement } }: { report: Report }): JSX.Element {
  const statistics = [
    'min',
    'p50',
    'mean',
    'p95',
    ...(results.ingress.p99_ms === null ? [] : (['p99'] as const)),
    'max',
  ] as const;
  const row = (name: string, of: Results, values: Distribution, hint?: string, count = of.n_reported): JSX.Element => (
    <tr key={name} title={hint}>
      <th scope="row">{name}</th>
      <td class="number muted">{count}</td>
      {statistics.map((statistic) => (
        <td key={statistic} class="number">
          {figure(values[`${statistic}_ms`], of.bound)}
        </td>
      ))}
    </tr>
  );
  const { first, later } = results_by_turn;
  const clocks = measurement.played_out ? (['ingress'] as const) : (['ingress', 'playout'] as const);
  const answered = results.n_reported - results.n_without_answer;
  return (
    <Panel
      title="Distribution, ms"
      aside={<span class="small muted clip">turns {indexRanges(results.turn_indices) || 'none'}</span>}
    >
      <table class="compact">
        <thead>
          <tr>
            <td />
            {['n', ...statistics].map((name) => (
              <th key={name} class="number">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {clocks.map((clock) => row(capitalised(clock), results, results[clock], CLOCK_WORDS[clock].detail))}
          {row('Contiguous speech', results, results.continuity.contiguous, CLOCK_WORDS.contiguous.detail)}
          {row(
            `Answer, ${ANSWER_SOURCE_WORDS[results.answer_source]}`,
            results,
            results.answer,
            CLOCK_WORDS.answer.detail,
            answered,
          )}
        </tbody>
        {later.n_attempted > 0 && (
          <tbody>
            {clocks.flatMap((clock) => [
              row(`First turns, ${clock}`, first, first[clock]),
              row(`Later turns, ${clock}`, later, later[clock]),
            ])}
          </tbody>
        )}
      </table>
    </Panel>
  );
}

function Denominator({ results, paper }: { results: Results; paper: boolean }): JSX.Element {
  const item = ({ label, detail }: Words, count: number, tone: string): JSX.Element => (
    <li key={label} title={detail}>
      <span class={`number ${tone}`}>{count}</span>
      <span>
        {label} {(paper || tone === 'bad') && <span class="small muted">{detail}</span>}
      </span>
    </li>
  );
  const flags = Object.entries(results.advisory_flags);
  return (
    <Panel title={`${counted(results.n_attempted, 'turn')} attempted`}>
      <p>
        <b>{results.n_reported}</b> reported, <b>{results.n_discarded}</b> discarded
      </p>
      <ul class="tally">
        {Object.entries(results.discard_reasons).map(([reason, count]) =>
          item(DISCARD_WORDS[reason as DiscardReason], count, 'bad'),
        )}
      </ul>
      {flags.length + results.n_negative > 0 && <h3 class="small muted">Flagged, and kept</h3>}
      <ul class="tally">
        {flags.map(([flag, count]) => item(FLAG_WORDS[flag as TurnFlag], count, ''))}
        {results.n_negative > 0 &&
          item({ label: 'negative', detail: 'The agent started before the caller ended.' }, results.n_negative, '')}
      </ul>
    </Panel>
  );
}

export function Summary({ report, paper = false }: { report: Report; paper?: boolean }): JSX.Element {
  const failed = report.calls.filter(({ failure }) => failure);
  return (
    <>
      {failed.length > 0 && (
        <Notice tone="bad">
          <b>
            {failed.length} of {counted(report.calls.length, 'call')} failed or ended early.
          </b>{' '}
          Call {failed[0].call}: {failed[0].failure}
        </Notice>
      )}
      {report.host_limited && (
        <Notice tone="warn">
          The measuring host spoiled many turns. Close other programs, or place fewer calls at once.
        </Notice>
      )}
      {report.notes.length > 0 && (
        <Notice>
          {report.notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </Notice>
      )}
      <div class="summary">
        <Headline report={report} />
        {report.results.n_reported > 0 && <Clocks report={report} />}
        <Denominator results={report.results} paper={paper} />
      </div>
    </>
  );
}
