import type { JSX } from 'preact';
import type { OnsetVariant } from '../../../engine/analysis/settings.ts';
import type { Report } from '../../../engine/report/schema.ts';
import {
  capitalised,
  dateAndTime,
  figure,
  milliseconds,
  REFERENCE_POINT_WORDS,
  signed,
} from '../../../engine/report/words.ts';
import type { Column } from '../../components/data-table.tsx';
import { type Fact, Facts, Panel } from '../../components/panel.tsx';
import { PlainTable } from '../../components/plain-table.tsx';
import { levelText } from '../text.ts';

const VARIANT_COLUMNS: Column<OnsetVariant>[] = [
  { title: 'Onset definition', cell: ({ name }) => name },
  { title: 'Over the floor, dB', numeric: true, cell: ({ margin_db }) => margin_db },
  { title: 'At least, dBov', numeric: true, cell: ({ absolute_dbov }) => levelText(absolute_dbov) },
  { title: 'Sustained, ms', numeric: true, cell: ({ sustain_ms }) => sustain_ms },
];

function conditions({ measurement, subject, sources, instrument, calls }: Report): Fact[] {
  const { declaration } = measurement;
  const [{ host, started_unix_ms, concurrency }] = sources;
  return [
    ['Subject', subject.sut_identifier],
    ['Its configuration', subject.sut_config_sha256 && <code>{subject.sut_config_sha256}</code>],
    ['Source', sources.map(({ kind, name }) => `${name} (${kind})`).join(', ')],
    ['Measured', started_unix_ms && dateAndTime(started_unix_ms)],
    ['Calls', concurrency ? `${calls.length}, ${concurrency} at a time` : calls.length],
    [
      'Reference point',
      `${capitalised(REFERENCE_POINT_WORDS[measurement.reference_point].label)}. ${measurement.reference_point_notes}`,
    ],
    [
      'Declared offset',
      declaration &&
        `${signed(declaration.offset_ms)} ± ${milliseconds(declaration.uncertainty_ms)}. ${declaration.evidence}`,
    ],
    [
      'Codec',
      `${measurement.codec}, ${measurement.sample_rate_hz} Hz${measurement.played_out ? '' : `, ${measurement.frame_period_ms} ms frames`}`,
    ],
    [
      'Codec delay',
      measurement.codec_delay_ms ? `${milliseconds(measurement.codec_delay_ms, 'estimate', 3)}, taken out` : undefined,
    ],
    ['Network profile', measurement.network_profile],
    [
      'Playout depth',
      measurement.played_out ? 'None: the audio had been played out' : `${measurement.playout_target_ms} ms`,
    ],
    ['Non-standard', measurement.non_standard.join(', ')],
    ['Instrument', `${instrument.name} ${instrument.version}`],
    ['Host', host && `${host.cpu}, ${host.cores} cores, ${host.platform} ${host.arch}`],
  ];
}

function Calibration({ report: { instrument } }: { report: Report }): JSX.Element {
  const { calibration } = instrument;
  if (!calibration) return <p>The instrument was not calibrated for these conditions.</p>;
  const error = (clock: 'ingress' | 'playout'): Fact => [
    capitalised(clock),
    `bias ${signed(calibration[clock].bias_ms, 3)} ms, p95 absolute error ${figure(calibration[clock].p95_abs_error_ms, 'estimate', 3)} ms`,
  ];
  return (
    <Facts
      facts={[
        error('ingress'),
        error('playout'),
        ['Conditions', calibration.conditions],
        ['Against', calibration.against],
        ['Date', dateAndTime(calibration.measured_unix_ms)],
      ]}
    />
  );
}

const MOST_DIGESTS = 200;

function Digests({
  title,
  files,
}: {
  title: string;
  files: readonly (readonly [string, string])[];
}): JSX.Element | null {
  if (files.length === 0) return null;
  return (
    <Panel title={`${title}, by SHA-256`} class="long digests">
      <Facts facts={files.slice(0, MOST_DIGESTS).map(([name, digest]) => [name, <code key={name}>{digest}</code>])} />
      {files.length > MOST_DIGESTS && <p class="muted">The JSON report lists all {files.length}.</p>}
    </Panel>
  );
}

export function Method({ report }: { report: Report }): JSX.Element {
  const { measurement } = report;
  return (
    <>
      <Panel title="Conditions">
        <Facts facts={conditions(report)} />
      </Panel>
      <Panel title="Method">
        <p>
          Mouth-to-ear response latency (MRL) is t1 − t0, signed. t0 is when the caller's last speech sample leaves. t1
          is when the reply's first sample arrives (ingress), or when a de-jitter buffer would release it (playout). The
          method is that of draft-nygate-ippm-mrl-00, an individual Internet-Draft and not a standard. It measures time,
          not whether an answer is right.
        </p>
        <PlainTable columns={VARIANT_COLUMNS} rows={measurement.onset_variants} />
        <p>
          The {measurement.headline_variant} definition gives the figure, and the spread over all three is its
          uncertainty. Contiguous speech starts after any pause of over {measurement.continuity_gap_threshold_ms} ms
          that begins within {measurement.continuity_window_ms} ms of the onset. A discarded turn has no figure, and is
          counted. Percentiles are nearest-rank.
        </p>
      </Panel>
      <Panel title="Calibration">
        <Calibration report={report} />
      </Panel>
    </>
  );
}

export function Evidence({ report }: { report: Report }): JSX.Element {
  return (
    <>
      <Digests title="Stimuli" files={report.subject.stimuli.map(({ id, sha256 }) => [id, sha256])} />
      <Digests title="Captures" files={report.captures.map(({ uri, sha256 }) => [uri, sha256])} />
    </>
  );
}
