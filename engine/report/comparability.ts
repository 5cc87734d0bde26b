// Whether two reports describe the same event, and each way in which they differ.
import { type AnalysisSettings, STANDARD_SETTINGS } from '../analysis/settings.ts';
import { NO_CODEC } from './context.ts';
import type { AnyReport } from './foreign.ts';
import { indexRanges } from './words.ts';

export interface Difference {
  readonly what: string;
  readonly a: string;
  readonly b: string;
  /** What it forbids. Whatever forbids ranking forbids pooling too. */
  readonly forbids: 'ranking' | 'pooling' | 'nothing';
}

/** `of` gives undefined where a report does not say, which is no difference. */
type Axis = readonly [
  what: string,
  forbids: Difference['forbids'],
  of: (report: AnyReport) => string | number | undefined,
];

const distinct = (values: readonly (string | number | undefined)[] = []): string | undefined =>
  [...new Set(values.flatMap((value) => value ?? []))].sort().join(', ') || undefined;

/** A report in which no call carried audio says nothing of the media. */
const ofMedia =
  (of: (measurement: AnyReport['measurement']) => string | number) =>
  ({ measurement }: AnyReport): string | number | undefined =>
    measurement.codec === NO_CODEC ? undefined : of(measurement);

function headlineOnset({ measurement }: AnyReport): string {
  const variant = measurement.onset_variants.find(({ name }) => name === measurement.headline_variant);
  if (!variant) return measurement.headline_variant;
  return `floor + ${variant.margin_db} dB, ${variant.absolute_dbov} dBov, ${variant.sustain_ms} ms`;
}

const NAMED_ABOVE = ['playout_target_ms', 'onset_variants', 'headline_variant'];
const OTHER_SETTINGS = (Object.keys(STANDARD_SETTINGS) as (keyof AnalysisSettings)[]).filter(
  (name) => !NAMED_ABOVE.includes(name),
);

const AXES: readonly Axis[] = [
  ['reference point', 'ranking', ({ measurement }) => measurement.reference_point],
  [
    'side captured',
    'ranking',
    ({ measurement }) => (measurement.captured_at === 'agent' ? "agent's" : "not the agent's"),
  ],
  ['codec', 'ranking', ofMedia(({ codec }) => codec.toUpperCase())],
  ['playout depth', 'ranking', ofMedia(({ playout_target_ms }) => `${playout_target_ms} ms`)],
  ['onset rule', 'ranking', headlineOnset],
  ...OTHER_SETTINGS.map((name): Axis => [name, 'ranking', ({ measurement }) => measurement[name]?.toString()]),
  [
    'onset variants',
    'pooling',
    ({ measurement }) =>
      distinct(measurement.onset_variants.map((v) => `${v.margin_db} dB/${v.absolute_dbov} dBov/${v.sustain_ms} ms`)),
  ],
  ['subject', 'pooling', ({ subject }) => subject.sut_identifier],
  ['configuration', 'pooling', ({ subject }) => subject.sut_config_sha256?.slice(0, 16) ?? 'not given'],
  ['network profile', 'pooling', ({ measurement }) => measurement.network_profile],
  [
    'declared offset',
    'pooling',
    ({ measurement: { declaration } }) =>
      declaration ? `${declaration.offset_ms} ± ${declaration.uncertainty_ms} ms` : 'none',
  ],
  ['sample rate', 'nothing', ofMedia(({ sample_rate_hz }) => `${sample_rate_hz} Hz`)],
  ['frame period', 'nothing', ofMedia(({ frame_period_ms }) => `${frame_period_ms} ms`)],
  [
    'stimuli',
    'nothing',
    ({ subject }) => `${subject.stimulus_id.split(',').length} with digest ${subject.stimulus_sha256.slice(0, 8)}`,
  ],
  ['turn indices', 'nothing', ({ results }) => results.turn_indices && indexRanges(results.turn_indices)],
  ['host', 'nothing', ({ sources }) => distinct(sources?.map(({ host }) => host?.id))],
  ['calls at once', 'nothing', ({ sources }) => distinct(sources?.map(({ concurrency }) => concurrency))],
  ['answer clock', 'nothing', ({ results }) => results.answer_source],
  ['instrument', 'nothing', ({ instrument }) => `${instrument.name} ${instrument.version}`],
];

/** The same sound with another speech end gives another t0. */
function movedAnnotations(a: AnyReport, b: AnyReport): Difference[] {
  return (a.subject.stimuli ?? []).flatMap(({ id, sha256, speech_end_sample }) => {
    const other = b.subject.stimuli?.find((each) => each.sha256 === sha256)?.speech_end_sample ?? speech_end_sample;
    const what = `speech end of ${id}`;
    return other === speech_end_sample
      ? []
      : { what, a: `sample ${speech_end_sample}`, b: `sample ${other}`, forbids: 'ranking' };
  });
}

export function differences(a: AnyReport, b: AnyReport): Difference[] {
  const found = AXES.flatMap(([what, forbids, of]) => {
    const [ofA, ofB] = [of(a), of(b)];
    return ofA === undefined || ofB === undefined || ofA === ofB ? [] : { what, a: `${ofA}`, b: `${ofB}`, forbids };
  });
  return [...movedAnnotations(a, b), ...found];
}

/** Such as `codec (PCMU against OPUS)`. */
export function differenceWords(found: readonly Difference[]): string {
  return found.map(({ what, a, b }) => `${what} (${a} against ${b})`).join('; ');
}
