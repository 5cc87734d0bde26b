// Judged calls in, reports out. It is pure, so a run always gives the same report, in any process or in the window.

import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { type AnalysisSettings, type ByVariant, byVariant, STANDARD_SETTINGS } from '../analysis/settings.ts';
import type { Search, TurnOutcome } from '../analysis/turn.ts';
import { bargeInOf } from '../barge-in/report.ts';
import { instrumentErrorSchema } from '../capture/instrument-error.ts';
import { collated } from '../cases/schema.ts';
import { INSTRUMENT } from '../instrument.ts';
import { tidy } from '../statistics.ts';
import type { StimulusRecord } from '../stimuli/record.ts';
import { breakdownsOf } from '../traces/waterfalls/evidence.ts';
import { sameReplyNotes } from '../traces/waterfalls/same-reply.ts';
import { boundOf, type Conditions } from './bound.ts';
import { type CallRecord, type JudgedCall, NO_CODEC, type ReportContext } from './context.ts';
import { isInexact, summarise } from './results.ts';
import { type Measurement, REPORT_SCHEMA, type Report } from './schema.ts';
import { REFERENCE_POINT_WORDS } from './words.ts';

export function measurementId(call: number, turn: number): string {
  return `c${call}t${turn}`;
}

function eachVariant(values: ByVariant<number | null>, change: (value: number) => number): ByVariant<number | null> {
  return byVariant((name) => (values[name] === null ? null : change(values[name])));
}

function searchFacts(
  search: Search | undefined,
): Pick<Measurement, 'unprompted_end_ns' | 'noise_floor_dbov' | 'thresholds_dbov'> {
  const { unpromptedEndNs, noiseFloorDbov = Number.NaN } = search ?? {};
  return {
    unprompted_end_ns: unpromptedEndNs === undefined ? null : Math.round(unpromptedEndNs),
    noise_floor_dbov: Number.isFinite(noiseFloorDbov) ? tidy(noiseFloorDbov) : null,
    thresholds_dbov: search && eachVariant(search.thresholdsDbov, tidy),
  };
}

function toMeasurement(conditions: Conditions, outcome: TurnOutcome): Measurement {
  const { call, turn, stimulusId: stimulus_id, question, search } = outcome;
  const identity = { id: measurementId(call, turn), call, turn, stimulus_id };
  const facts = {
    flags: [...outcome.flags],
    pacing_deviation_ms: tidy(outcome.pacingDeviationMs),
    ...searchFacts(search),
  };
  const samples = {
    question_start: question?.startSample,
    speech_end: question?.speechEndSample,
    search_start: search?.startSample,
    search_end: search?.endSample,
  };
  if (outcome.status === 'discarded') {
    const t0_ns = question && Math.round(question.t0Ns);
    return { ...identity, status: 'discarded', discard_reason: outcome.reason, t0_ns, ...facts, samples };
  }
  const net = (ms: number): number => tidy(ms - (conditions.measurement.declaration?.offset_ms ?? 0));
  return {
    ...identity,
    status: 'reported',
    bound: boundOf(conditions, outcome.upperBound || isInexact(outcome, 'estimate')),
    t0_ns: Math.round(outcome.question.t0Ns),
    t1_ns: Math.round(outcome.t1Ns),
    figure: { ingress_ms: net(outcome.figure.ingressMs), playout_ms: net(outcome.figure.playoutMs) },
    ingress_ms: eachVariant(outcome.ingressMs, net),
    playout_ms: eachVariant(outcome.playoutMs, net),
    onset_uncertainty_ms: tidy(outcome.onsetUncertaintyMs),
    t0_uncertainty_ms: tidy(outcome.question.t0UncertaintyMs),
    continuity_gap_ms: tidy(outcome.continuityGapMs),
    contiguous_ms: net(outcome.contiguousMs),
    answer_ms: net(outcome.answerMs),
    answer_source: 'inferred',
    loss_share: tidy(outcome.lossShare),
    late_share: tidy(outcome.lateShare),
    ...facts,
    samples: {
      ...samples,
      onset: outcome.onsetSample,
      contiguous: outcome.contiguousSample,
      answer: outcome.answerSample,
      reply_end: outcome.replyEndSample,
    },
  };
}

/** The draft has room for one stimulus, so a set is named and hashed as a whole. */
export function stimulusSet(
  stimuli: readonly StimulusRecord[],
): Pick<Report['subject'], 'stimulus_id' | 'stimulus_sha256' | 'stimuli'> {
  const digests = stimuli.map((stimulus) => stimulus.sha256).sort();
  const ofAll = bytesToHex(sha256(utf8ToBytes(digests.map((digest) => `${digest}\n`).join(''))));
  return {
    stimulus_id: stimuli.map(({ id }) => id).join(','),
    stimulus_sha256: digests.length === 1 ? digests[0] : ofAll,
    stimuli: [...stimuli],
  };
}

function statedSettings(settings: AnalysisSettings, playedOut: boolean): AnalysisSettings & { non_standard: string[] } {
  const names = Object.keys(STANDARD_SETTINGS) as (keyof AnalysisSettings)[];
  const non_standard = names
    .filter((name) => JSON.stringify(settings[name]) !== JSON.stringify(STANDARD_SETTINGS[name]))
    .filter((name) => !(playedOut && name === 'playout_target_ms'));
  return { ...STANDARD_SETTINGS, ...settings, ...(playedOut && { playout_target_ms: 0 }), non_standard };
}

/** What a report says before its figures. `call` is one that stands for the rest. */
function conditionsOf(context: ReportContext, call: CallRecord | undefined, settings: AnalysisSettings): Conditions {
  const { profile, codec = NO_CODEC, played_out = false } = call ?? {};
  const { point } = context;
  const fit = context.calibrations.find(
    (each) => each.profile === profile && (each.codec ?? codec).toLowerCase() === codec.toLowerCase(),
  );
  return {
    instrument: { ...INSTRUMENT, calibration: fit ? instrumentErrorSchema.parse(fit) : null },
    measurement: {
      reference_point: point.reference_point,
      reference_point_notes: point.notes ?? REFERENCE_POINT_WORDS[point.reference_point].detail,
      reference_point_uncharacterised: point.uncharacterised,
      reference_point_uncertainty_ms: point.uncertainty_ms,
      captured_at: point.captured_at,
      declaration: point.declaration,
      codec,
      codec_delay_ms: call?.codec_delay_ms ?? 0,
      frame_period_ms: call?.frame_period_ms ?? 0,
      sample_rate_hz: call?.sample_rate_hz ?? 0,
      played_out,
      network_profile: profile,
      ...statedSettings(settings, played_out),
    },
  };
}

/** The report on calls that share a profile and a codec. `buildReports` sorts any calls into such groups. */
function buildReport(context: ReportContext, calls: readonly JudgedCall[], settings: AnalysisSettings): Report {
  const records = calls.map(({ record }) => record);
  const conditions = conditionsOf(context, records.find(({ codec }) => codec !== NO_CODEC) ?? records[0], settings);
  const measurements = calls.flatMap(({ analysis }) => analysis.turns.map((turn) => toMeasurement(conditions, turn)));
  const planned = new Set(measurements.map((turn) => turn.stimulus_id));
  const stimuli = context.stimuli.filter(({ id }) => planned.has(id));
  const captures = calls.flatMap(({ record, captures }) =>
    captures.map((file) => ({ id: `c${record.call}`, ...file })),
  );
  // The caller of someone else's file is its stimulus.
  const found = context.source.kind !== 'run' && {
    stimulus_id: context.source.name,
    stimulus_sha256: context.source.id,
  };
  const evidence = calls.flatMap((call) => call.evidence ?? []);
  const breakdowns = breakdownsOf(evidence);
  // Turnscope's own agents have only one reply.
  const isOwn = context.source.name === 'reference' || evidence.some(({ connector }) => connector.length > 0);
  return {
    schema: REPORT_SCHEMA,
    ...conditions,
    subject: { ...context.subject, ...stimulusSet(stimuli), ...found },
    ...summarise(conditions, measurements),
    notes: [...(context.notes ?? []), ...sameReplyNotes(isOwn ? [] : evidence.flatMap(({ replies }) => replies))],
    ...(breakdowns.length > 0 && { breakdowns }),
    ...(context.kind === 'barge-in' && {
      barge_in: bargeInOf(
        calls.flatMap(({ answers }) => answers ?? []),
        context.point.declaration?.offset_ms,
      ),
    }),
    sources: [context.source],
    calls: records.map((record) => ({
      ...record,
      worst_pacing_ms: tidy(record.worst_pacing_ms),
      source: 0,
      source_call: record.call,
    })),
    measurements,
    captures,
  };
}

/** One report holds all of a run's cases, whatever their codecs and profiles, and none of their turns. */
function casesReport(context: ReportContext, calls: readonly JudgedCall[], settings: AnalysisSettings): Report {
  const bare = calls.map(({ record, captures, analysis }) => ({
    record,
    captures,
    analysis: { ...analysis, turns: [] },
  }));
  return {
    ...buildReport(context, bare, settings),
    ...conditionsOf(context, undefined, settings),
    cases: collated(calls.flatMap(({ verdict }) => verdict ?? [])),
  };
}

/** One report for each group of comparable calls, in the order of their first calls. */
export function buildReports(
  context: ReportContext,
  calls: readonly JudgedCall[],
  settings: AnalysisSettings,
): Report[] {
  const inOrder = calls.toSorted((a, b) => a.record.call - b.record.call);
  if (context.kind === 'cases') return [casesReport(context, inOrder, settings)];
  const groups = [...Map.groupBy(inOrder, ({ record }) => record.profile).values()].flatMap((ofProfile) => {
    const usual = ofProfile.find(({ record }) => record.codec !== NO_CODEC)?.record.codec;
    return [...Map.groupBy(ofProfile, ({ record }) => (record.codec === NO_CODEC ? usual : record.codec)).values()];
  });
  return (groups.length > 0 ? groups : [[]]).map((group) => buildReport(context, group, settings));
}
