import { STANDARD_SETTINGS } from '../../engine/analysis/settings.ts';
import { buildReports } from '../../engine/report/build.ts';

const digest = (text) => Buffer.from(text).toString('hex').padEnd(64, '0').slice(0, 64);
const ERROR = { bias_ms: 0.01, p95_abs_error_ms: 0.04 };
export const CALIBRATION = {
  profile: 'clean',
  conditions: 'PCMU, clean, 1 call',
  against: 'reference responder',
  measured_unix_ms: 0,
  ingress: ERROR,
  playout: ERROR,
};

/** A judged turn: `spec` is an ingress MRL, a discard reason, or `{ ms, flags, answerMs, stimulus }`. */
export function outcome(spec, call = 1, turn = 1) {
  const {
    ms,
    reason,
    flags = [],
    answerMs = ms,
    stimulus = 'hours',
  } = { number: { ms: spec }, string: { reason: spec } }[typeof spec] ?? spec;
  const base = { call, turn, stimulusId: stimulus, flags, pacingDeviationMs: 0.02 };
  if (reason) return { ...base, status: 'discarded', reason };
  const variants = (value) => ({ sensitive: value - 1, headline: value, strict: value + 2 });
  return {
    ...base,
    status: 'reported',
    question: { startSample: 0, speechEndSample: 8000, t0Ns: 1e9, t0UncertaintyMs: 0 },
    search: { startSample: 0, endSample: 80_000, noiseFloorDbov: -70, thresholdsDbov: variants(-50) },
    t1Ns: 1e9 + ms * 1e6,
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

let runs = 0;

/** The reports of a calibrated run with made-up figures. `calls` holds each call's turns, as `outcome` takes them. */
export function reportsOf(calls, { context = {}, record = () => ({}), settings = {} } = {}) {
  const judged = calls.map((turns, at) => ({
    record: {
      call: at + 1,
      profile: 'clean',
      codec: 'PCMU',
      codec_delay_ms: 0,
      frame_period_ms: 20,
      sample_rate_hz: 8000,
      played_out: false,
      worst_pacing_ms: 0.1,
      ...record(at + 1),
    },
    analysis: { call: at + 1, turns: turns.map((spec, turn) => outcome(spec, at + 1, turn + 1)), backchannels: [] },
    captures: [{ uri: `calls/${at + 1}.pcapng`, sha256: digest(`${at}`) }],
  }));
  const ids = new Set(judged.flatMap(({ analysis }) => analysis.turns.map((turn) => turn.stimulusId)));
  const whole = {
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

export function reportOf(calls, options) {
  return reportsOf(calls, options)[0];
}
