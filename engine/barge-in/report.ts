// The answers of a run's calls become its barge-in reports.
import { InputError } from '../errors.ts';
import { boundOf, boundReasons } from '../report/bound.ts';
import { measurementId } from '../report/build.ts';
import type { Report } from '../report/schema.ts';
import { distribution, tally, tidy } from '../report/statistics.ts';
import { builtInEntries } from '../stimuli/built-in.ts';
import type { Answers, Cut } from './answers.ts';
import { cutShortUnderMs, shortestNaturalMs } from './control.ts';
import {
  BARGE_IN_SCHEMA,
  type BargeInReport,
  isReportedTrial,
  isStop,
  KINDS,
  type Kind,
  type KindResults,
  type Outcome,
  type Trial,
} from './schema.ts';

/** As for turns: more discards than this share are the measuring host's doing. */
const HOST_LIMIT_SHARE = 0.05;

function kindOf(stimulusId: string): Kind {
  const kind = KINDS.find((each) => each === builtInEntries().find(({ id }) => id === stimulusId)?.kind);
  if (kind) return kind;
  throw new InputError(`The run cut in with "${stimulusId}", which this Turnscope does not know. Upgrade it.`);
}

type PlacedCut = Cut & { readonly call: number; readonly kind: Kind };

function trialOf(
  { call, turn, kind, stimulusId, startNs, timing }: PlacedCut,
  underMs: number | undefined,
  offsetMs: number,
): Trial {
  const identity = { id: measurementId(call, turn), call, turn, kind, stimulus_id: stimulusId };
  const discarded = { ...identity, status: 'discarded', start_ns: startNs && Math.round(startNs) } as const;
  if (typeof timing === 'string') return { ...discarded, discard_reason: timing };
  const { prompt, ingress_ms, playout_ms, resumed_ns, ...rest } = timing;
  if (prompt && underMs === undefined) return { ...discarded, discard_reason: 'no_control' };
  const outcome = !prompt ? 'talked_on' : rest.answer_length_ms < (underMs ?? 0) ? 'stopped' : 'ended_anyway';
  const figures = { ingress_ms: tidy(ingress_ms - offsetMs), playout_ms: tidy(playout_ms - offsetMs) };
  return {
    ...identity,
    status: 'reported',
    outcome,
    ...figures,
    ...rest,
    resumed_ns: outcome === 'stopped' ? resumed_ns : null,
  };
}

function resultsOf(trials: readonly Trial[]): KindResults {
  const reported = trials.filter(isReportedTrial);
  const stops = trials.filter(isStop);
  const having = (outcome: Outcome): number => reported.filter((each) => each.outcome === outcome).length;
  const spread = distribution(stops.map(({ uncertainty_ms }) => uncertainty_ms));
  return {
    n_attempted: trials.length,
    n_reported: reported.length,
    n_discarded: trials.length - reported.length,
    discard_reasons: tally(trials.flatMap((each) => (isReportedTrial(each) ? [] : each.discard_reason))),
    n_stopped: stops.length,
    n_talked_on: having('talked_on'),
    n_ended_anyway: having('ended_anyway'),
    n_resumed: stops.filter(({ resumed_ns }) => resumed_ns !== null).length,
    stopped_share: reported.length > 0 ? tidy(stops.length / reported.length) : null,
    ingress: distribution(stops.map(({ ingress_ms }) => ingress_ms)),
    playout: distribution(stops.map(({ playout_ms }) => playout_ms)),
    end_definition_uncertainty_ms: { p50: spread.p50_ms, max: spread.max_ms },
  };
}

/** `report` is that of the same calls' turns, whose conditions hold for the stops too. */
export function bargeInReport(report: Report, answersOf: (call: number) => Answers): BargeInReport {
  const { instrument, measurement, subject, sources, captures } = report;
  const calls = report.calls.map(({ call }) => ({ call, ...answersOf(call) }));
  const controlsMs = calls.flatMap((each) => each.controlsMs);
  const cuts = calls.flatMap(({ call, cuts }) => cuts.map((cut) => ({ ...cut, call, kind: kindOf(cut.stimulusId) })));
  const byKind = <Value>(value: (kind: Kind) => Value): Record<Kind, Value> =>
    Object.fromEntries(KINDS.map((kind) => [kind, value(kind)])) as Record<Kind, Value>;
  const lengthsMs = (kind: Kind): number[] =>
    cuts.flatMap((cut) => (cut.kind === kind && typeof cut.timing !== 'string' ? cut.timing.answer_length_ms : []));
  const underMs = byKind((kind) => cutShortUnderMs(lengthsMs(kind), controlsMs));
  const trials = cuts.map((cut) => trialOf(cut, underMs[cut.kind], measurement.declaration?.offset_ms ?? 0));
  const spoiled = cuts.filter(({ timing }) => timing === 'tx_pacing_deviation' || timing === 'audio_glitch');
  const naturalMs = shortestNaturalMs(controlsMs);
  return {
    schema: BARGE_IN_SCHEMA,
    instrument,
    measurement,
    subject: { sut_identifier: subject.sut_identifier, sut_config_sha256: subject.sut_config_sha256 },
    bound: boundOf(report, false),
    bound_reasons: boundReasons(report, 0),
    host_limited: spoiled.length > HOST_LIMIT_SHARE * cuts.length,
    results: byKind((kind) => resultsOf(trials.filter((trial) => trial.kind === kind))),
    control: { lengths_ms: controlsMs, shortest_natural_ms: naturalMs === undefined ? null : tidy(naturalMs) },
    trials,
    sources,
    captures,
  };
}
