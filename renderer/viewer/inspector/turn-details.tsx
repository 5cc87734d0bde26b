import type { JSX } from 'preact';
import { SILENCE_DBOV } from '../../../engine/analysis/levels.ts';
import { VARIANT_NAMES } from '../../../engine/analysis/settings.ts';
import { type BoundaryName, boundariesOf } from '../../../engine/report/page/boundaries.ts';
import { isReported, type Measurement, type Report, type ReportedMeasurement } from '../../../engine/report/schema.ts';
import { ANSWER_SOURCE_WORDS, capitalised, milliseconds, percent } from '../../../engine/report/words.ts';
import { type Fact, Facts } from '../../components/panel.tsx';
import { Standing } from '../results/summary.tsx';
import { levelText, remarksOn, sourceNames } from '../text.ts';
import { clockText } from '../waveform/span.ts';
import { unpromptedLabel } from './turn-marks.ts';
import { ZoomLink } from './zoom-link.tsx';

interface TurnDetailsProps {
  readonly turn: Measurement;
  readonly report: Report;
  readonly zoomTo: (instantNs: number) => void;
}

const floorText = (dbov: number): string => (dbov > SILENCE_DBOV ? `${levelText(dbov)} dBov` : 'digital silence');

const oneLine = (text: string | null | undefined): JSX.Element | undefined =>
  text ? (
    <span class="clip" title={text}>
      {text}
    </span>
  ) : undefined;

export function TurnDetails({ turn, report, zoomTo }: TurnDetailsProps): JSX.Element {
  const at = boundariesOf(turn);
  const link = (text: string, name: BoundaryName): JSX.Element => (
    <ZoomLink text={text} atNs={at[name]} zoomTo={zoomTo} />
  );

  const instant = (title: string, name: BoundaryName): Fact => [
    title,
    at[name] === undefined ? undefined : link(clockText(at[name], 6), name),
  ];

  function figures(of: ReportedMeasurement): Fact[] {
    const ms = (value: number | null): string => milliseconds(value, of.bound, 3);
    return [
      ['Ingress', link(ms(of.figure.ingress_ms), 't1')],
      ['Playout', link(ms(of.figure.playout_ms), 'playout')],
      ...VARIANT_NAMES.filter((name) => name !== report.measurement.headline_variant).map(
        (name): Fact => [`${capitalised(name)} onset`, link(ms(of.ingress_ms[name]), name)],
      ),
      ['Contiguous', link(ms(of.contiguous_ms), 'contiguous')],
      [`Answer, ${ANSWER_SOURCE_WORDS[of.answer_source]}`, link(ms(of.answer_ms), 'answer')],
      ['Onset uncertainty', `± ${milliseconds(of.onset_uncertainty_ms)}`],
      ['t0 uncertainty', of.t0_uncertainty_ms ? `± ${milliseconds(of.t0_uncertainty_ms)}` : undefined],
      ['Longest early pause', of.continuity_gap_ms ? milliseconds(of.continuity_gap_ms) : undefined],
      ['Packets lost', of.loss_share ? percent(of.loss_share) : undefined],
      ['Packets late', of.late_share ? percent(of.late_share) : undefined],
    ];
  }

  const failure = report.calls.find(({ call }) => call === turn.call)?.failure;
  return (
    <>
      {isReported(turn) && <Standing report={report} bound={turn.bound} />}
      <Facts
        facts={[
          instant(capitalised(unpromptedLabel(turn)), 'unprompted'),
          instant('Question ends, t0', 't0'),
          ...(isReported(turn) ? figures(turn) : []),
          ['Noise floor', turn.noise_floor_dbov === null ? undefined : floorText(turn.noise_floor_dbov)],
          [
            'Worst pacing',
            turn.pacing_deviation_ms ? milliseconds(turn.pacing_deviation_ms, 'estimate', 2) : undefined,
          ],
          ['Stimulus', oneLine(turn.stimulus_id)],
          ['From', oneLine(sourceNames(report).get(turn.call))],
        ]}
      />
      {remarksOn(turn).map(({ label, detail }, index) => (
        <p key={label} class="small">
          {!isReported(turn) && index === 0 ? <b class="bad">Discarded: {label}.</b> : <b>{capitalised(label)}.</b>}{' '}
          <span class="muted">{detail}</span>
        </p>
      ))}
      {!isReported(turn) && failure && <p class="small">{failure}</p>}
    </>
  );
}
