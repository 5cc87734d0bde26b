// The answers of a run's calls become the `barge_in` member of its report.
import { distribution, tally, tidy } from '../statistics.ts';
import type { Answers, Cut } from './answers.ts';
import { cutShortUnderMs } from './control.ts';
import {
  type BargeIn,
  isReportedTrial,
  isStop,
  type Kind,
  type KindResults,
  type Outcome,
  type Trial,
} from './schema.ts';

function byKind<Value>(value: (kind: Kind) => Value): Record<Kind, Value> {
  return { interruption: value('interruption'), backchannel: value('backchannel'), cough: value('cough') };
}

type PlacedCut = Cut & { readonly call: number };

function trialOf(
  { call, turn, kind, stimulusId, startNs, timing }: PlacedCut,
  underMs: number | undefined,
  offsetMs: number,
): Trial {
  const identity = { call, turn, kind, stimulus_id: stimulusId };
  const discarded = { ...identity, status: 'discarded', start_ns: startNs && Math.round(startNs) } as const;
  if (typeof timing === 'string') return { ...discarded, discard_reason: timing };
  const { prompt, ingress_ms, playout_ms, resumed_ns, ...rest } = timing;
  if (prompt && underMs === undefined) return { ...discarded, discard_reason: 'no_control' };
  const outcome = !prompt ? 'talked_on' : rest.answer_length_ms < (underMs ?? 0) ? 'stopped' : 'ended_anyway';
  if (outcome === 'ended_anyway' && rest.flags.includes('in_pause'))
    return { ...discarded, discard_reason: 'not_speaking' };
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

export function summariseTrials(trials: Trial[], controlsMs: number[]): BargeIn {
  const results = byKind((kind) => resultsOf(trials.filter((trial) => trial.kind === kind)));
  return { results, control_lengths_ms: controlsMs, trials };
}

/** `offsetMs` is what the user declared that the reference point adds. */
export function bargeInOf(calls: readonly Answers[], offsetMs = 0): BargeIn {
  const controlsMs = calls.flatMap((each) => each.controlsMs);
  const cuts = calls.flatMap(({ call, cuts }) => cuts.map((cut) => ({ ...cut, call })));
  const lengthsMs = (kind: Kind): number[] =>
    cuts.flatMap((cut) => (cut.kind === kind && typeof cut.timing !== 'string' ? cut.timing.answer_length_ms : []));
  const underMs = byKind((kind) => cutShortUnderMs(lengthsMs(kind), controlsMs));
  return summariseTrials(
    cuts.map((cut) => trialOf(cut, underMs[cut.kind], offsetMs)),
    controlsMs,
  );
}
