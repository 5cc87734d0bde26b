import { type AnalysisSettings, STANDARD_SETTINGS } from '../../engine/analysis/settings.ts';
import type { DiscardReason, TurnFlag, TurnOutcome } from '../../engine/analysis/turn.ts';
import { buildReports } from '../../engine/report/build.ts';
import type { CallRecord, JudgedCall, ReportContext } from '../../engine/report/context.ts';
import type { Report } from '../../engine/report/schema.ts';
import type { Ns } from '../../engine/time.ts';

const digest = (text: string): string => Buffer.from(text).toString('hex').padEnd(64, '0').slice(0, 64);
const ERROR = { bias_ms: 0.01, p95_abs_error_ms: 0.04 };
export const CALIBRATION = {
  profile: 'clean',
  conditions: 'PCMU, clean, 1 call',
  against: 'reference responder',
  measured_unix_ms: 0,
  ingress: ERROR,
  playout: ERROR,
};

interface Detail {
  readonly ms?: number;
  readonly reason?: DiscardReason;
  readonly flags?: TurnFlag[];
  readonly answerMs?: number;
  readonly stimulus?: string;
}
/** An ingress MRL, a discard reason, or more detail. */
type Spec = number | DiscardReason | Detail;

function detailOf(spec: Spec): Detail {
  if (typeof spec === 'object') return spec;
  return typeof spec === 'number' ? { ms: spec } : { reason: spec };
}

export function outcome(spec: Spec, call = 1, turn = 1): TurnOutcome {
  const { ms = 0, reason, flags = [], answerMs = ms, stimulus = 'hours' } = detailOf(spec);
  const base = { call, turn, stimulusId: stimulus, flags, pacingDeviationMs: 0.02 };
  if (reason) return { ...base, status: 'discarded', reason, question: undefined, search: undefined };
  const variants = (value: number) => ({ sensitive: value - 1, headline: value, strict: value + 2 });
  return {
    ...base,
    status: 'reported',
    question: { startSample: 0, speechEndSample: 8000, t0Ns: 1e9 as Ns, t0UncertaintyMs: 0 },
    search: {
      startSample: 0,
      endSample: 80_000,
      noiseFloorDbov: -70,
      thresholdsDbov: variants(-50),
      unpromptedEndSample: undefined,
      unpromptedEndNs: undefined,
      echo: undefined,
    },
    t1Ns: (1e9 + ms * 1e6) as Ns,
    ingressMs: variants(ms),
    playoutMs: variants(ms + 40),
    figure: { ingressMs: ms, playoutMs: ms + 40 },
    onsetUncertaintyMs: 3,
    continuityGapMs: flags.includes('discontiguous_response') ? 320 : 40,
    contiguousMs: flags.includes('discontiguous_response') ? ms + 700 : ms,
    answerMs,
    upperBound: flags.includes('onset_frame_lost'),
    onsetSample: variants(9000),
    contiguousSample: 9000,
    answerSample: 9000,
    replyEndSample: 20_000,
    lossShare: 0,
    lateShare: 0,
  };
}

interface Variation {
  readonly context?: Partial<ReportContext>;
  readonly record?: (call: number) => Partial<CallRecord>;
  readonly settings?: Partial<AnalysisSettings>;
}

let runs = 0;

/** The reports of a calibrated run with made-up figures. `calls` holds each call's turns, as `outcome` takes them. */
export function reportsOf(calls: Spec[][], { context, record, settings }: Variation = {}): Report[] {
  const judged = calls.map(
    (turns, at): JudgedCall => ({
      record: {
        call: at + 1,
        profile: 'clean',
        codec: 'PCMU',
        codec_delay_ms: 0,
        frame_period_ms: 20,
        sample_rate_hz: 8000,
        played_out: false,
        worst_pacing_ms: 0.1,
        ...record?.(at + 1),
      },
      analysis: {
        call: at + 1,
        turns: turns.map((spec, turn) => outcome(spec, at + 1, turn + 1)),
        backchannels: [],
        worstPacingDeviationMs: 0.1,
      },
      captures: [{ uri: `calls/${at + 1}.pcapng`, sha256: digest(`${at}`) }],
    }),
  );
  const ids = new Set(judged.flatMap(({ analysis }) => analysis.turns.flatMap((turn) => turn.stimulusId ?? [])));
  const whole: ReportContext = {
    source: { kind: 'run', id: `run-${++runs}`, name: 'sip:agent@example.com', started_unix_ms: 1_800_000_000_000 },
    subject: { sut_identifier: 'Front desk' },
    point: { reference_point: 'rtp-endpoint' },
    stimuli: [...ids].map((id) => ({
      id,
      sha256: digest(id),
      file: `${id}.wav`,
      sample_rate_hz: 8000,
      sample_count: 9000,
      speech_start_sample: 0,
      speech_end_sample: 8000,
      moved: false,
    })),
    calibrations: [CALIBRATION],
    ...context,
  };
  return buildReports(whole, judged, { ...STANDARD_SETTINGS, ...settings });
}

export function reportOf(calls: Spec[][], variation?: Variation): Report {
  return reportsOf(calls, variation)[0];
}

/** Another tool's report, with only the members that the draft requires. */
export function foreignReport({ measurement = {}, results = {} } = {}): object {
  const clock = (ms: number) => ({ mean_ms: ms + 9, p50_ms: ms, p95_ms: ms + 200, max_ms: ms + 260 });
  const { onset_variants, headline_variant, continuity_window_ms, continuity_gap_threshold_ms } = STANDARD_SETTINGS;
  return {
    schema: 'mrl-report/1',
    instrument: {
      name: 'another-tool',
      version: '2',
      calibration: { conditions: 'lab', ingress: ERROR, playout: ERROR },
    },
    measurement: {
      reference_point: 'rtp-endpoint',
      codec: 'PCMU',
      frame_period_ms: 20,
      sample_rate_hz: 8000,
      playout_target_ms: 40,
      onset_variants,
      headline_variant,
      continuity_window_ms,
      continuity_gap_threshold_ms,
      ...measurement,
    },
    subject: { sut_identifier: 'Vendor', stimulus_id: 'set-1', stimulus_sha256: digest('set-1') },
    results: {
      n_attempted: 40,
      n_reported: 39,
      n_discarded: 1,
      discard_reasons: { onset_not_found: 1 },
      ingress: clock(700),
      playout: clock(740),
      onset_definition_uncertainty_ms: { p50: 2, max: 6 },
      continuity: { gap_p50_ms: 40, gap_max_ms: 90, n_discontiguous: 0, contiguous: clock(700) },
      advisory_flags: { high_loss: 0, high_late_discard: 0 },
      ...results,
    },
  };
}
