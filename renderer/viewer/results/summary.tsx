import type { JSX } from 'preact';
import { type Bound, isReported, type Report } from '../../../engine/report/schema.ts';
import { headline } from '../../../engine/report/summary.ts';
import {
  BOUND_WORDS,
  CLOCK_WORDS,
  capitalised,
  counted,
  milliseconds,
  REFERENCE_POINT_WORDS,
} from '../../../engine/report/words.ts';
import { percentile } from '../../../engine/statistics.ts';
import { Badge } from '../../components/badge.tsx';
import { Panel } from '../../components/panel.tsx';
import { Notice } from '../../components/states.tsx';
import { ClockTable } from './clock-table.tsx';
import { Denominator, type Narrowing } from './denominator.tsx';
import { firstSoundClocks } from './series.ts';
import { type OpenTurn, TurnLink } from './turn-link.tsx';

interface SummaryProps {
  readonly report: Report;
  readonly onOpen?: OpenTurn;
  readonly narrowing?: Narrowing;
}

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

function Median({ report, clock, onOpen }: SummaryProps & { clock: 'ingress' | 'playout' }): JSX.Element {
  const { results, instrument, measurement } = report;
  const errorMs = instrument.calibration?.[clock].p95_abs_error_ms;
  const pointMs = measurement.declaration?.uncertainty_ms ?? measurement.reference_point_uncertainty_ms;
  const t0Ms = percentile(
    report.measurements.filter(isReported).map((turn) => turn.t0_uncertainty_ms),
    50,
  );
  const parts = [
    `± ${milliseconds(results.onset_definition_uncertainty_ms.p50)} onset definition`,
    ...(t0Ms ? [`± ${milliseconds(t0Ms)} end of the question`] : []),
    errorMs === undefined ? 'instrument not calibrated' : `± ${milliseconds(errorMs, 'estimate', 3)} instrument (p95)`,
    ...(pointMs ? [`± ${milliseconds(pointMs, 'estimate', 2)} reference point`] : []),
  ];
  return (
    <div class={`median ${clock}`} title={CLOCK_WORDS[clock].detail}>
      <span>{measurement.played_out ? 'Ingress and playout' : capitalised(clock)}, median</span>
      <strong>
        <TurnLink turns={report.measurements} clock={clock} ms={results[clock].p50_ms} onOpen={onOpen}>
          {milliseconds(results[clock].p50_ms, results.bound)}
        </TurnLink>
      </strong>
      {results.n_reported > 0 &&
        parts.map((part) => (
          <span key={part} class="small muted">
            {part}
          </span>
        ))}
    </div>
  );
}

/** Sets the command line's words as code, which also keeps them from breaking at a hyphen. */
function WithCode({ text }: { text: string }): JSX.Element {
  return (
    <>
      {text
        .split(/(--[a-z-]+|turnscope [a-z]+)/)
        .map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}
    </>
  );
}

function Headline({ report, onOpen }: SummaryProps): JSX.Element {
  const { results, measurement, bound_reasons, calls } = report;
  if (results.n_reported === 0) {
    return (
      <Panel title="Response latency">
        <p class="strong">{headline(report)}</p>
      </Panel>
    );
  }
  const roundTripsMs = calls.flatMap((call) => call.rtcp_round_trip_ms ?? []);
  const [bound, point] = [BOUND_WORDS[results.bound], REFERENCE_POINT_WORDS[measurement.reference_point]];
  const note = (name: string, ...sentences: (string | undefined)[]): JSX.Element => (
    <p class="small muted">
      <b>{capitalised(name)}.</b> <WithCode text={sentences.join(' ')} />
    </p>
  );
  return (
    <Panel title="Response latency" aside={<Standing report={report} bound={results.bound} />}>
      <div class="medians">
        {firstSoundClocks(report).map((clock) => (
          <Median key={clock} report={report} clock={clock} onOpen={onOpen} />
        ))}
      </div>
      <div class="grounds">
        {note(bound.label, bound.detail, ...bound_reasons.flatMap(({ why, remedy }) => [why, remedy]))}
        {note(point.label, point.detail)}
        {roundTripsMs.length > 0 &&
          note('round trip', `${milliseconds(percentile(roundTripsMs, 50))} by RTCP. It lies inside the figures.`)}
      </div>
    </Panel>
  );
}

export function Warnings({ report }: { report: Report }): JSX.Element {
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
    </>
  );
}

export function Summary({ report, onOpen, narrowing }: SummaryProps): JSX.Element {
  return (
    <>
      <Warnings report={report} />
      <div class="summary">
        <Headline report={report} onOpen={onOpen} />
        {report.results.n_reported > 0 && <ClockTable report={report} onOpen={onOpen} />}
        <Denominator results={report.results} narrowing={narrowing} />
      </div>
    </>
  );
}
