// [barge-in.PROFILE.KIND]: limits on how often and how soon the agent stops.
import { HOST_DISCARDS, isReportedTrial, isStop, type Kind, type Trial } from '../../barge-in/schema.ts';
import { percentile } from '../../statistics.ts';
import { errorBarMs } from '../bound.ts';
import { profileOf } from '../compare.ts';
import type { AnyReport } from '../foreign.ts';
import { boundOfConditions, type Wait } from '../waits.ts';
import { counted, milliseconds, percent } from '../words.ts';
import { judgeFigure } from './latency.ts';
import { type LimitOutcome, noData } from './outcome.ts';
import type { BargeInLimits, Policy } from './policy.ts';

const byHost = (trial: Trial): boolean => !isReportedTrial(trial) && HOST_DISCARDS.includes(trial.discard_reason);

function trialsOf(report: AnyReport, kind: Kind): Trial[] {
  return report.barge_in?.trials.filter((trial) => trial.kind === kind) ?? [];
}

/** An interjection that did not stop the agent is infinitely slow. One that this host lost is left out. */
export function stopWaits(report: AnyReport, kind: Kind): Wait[] {
  return trialsOf(report, kind)
    .filter((trial) => !byHost(trial))
    .map((trial) => ({
      ms: isStop(trial) ? trial.ingress_ms : Number.POSITIVE_INFINITY,
      call: trial.call,
      stimulus: trial.stimulus_id,
      inexact: isStop(trial) && trial.flags.includes('late_rx_stamp'),
    }));
}

/** A discard counts against either limit, so that discarding cannot pass a build. */
function shareLimits(trials: readonly Trial[], table: string, limits: BargeInLimits): LimitOutcome[] {
  const [stops, lost] = [trials.filter(isStop).length, trials.filter(byHost).length];
  const discarded = trials.filter((trial) => !isReportedTrial(trial)).length - lost;
  const share = (key: 'stopped' | 'stopped_at_most', holds: (stops: number, limit: number) => boolean) => {
    const limit = limits[key];
    if (limit === undefined) return [];
    const counting = key === 'stopped' ? stops : stops + discarded;
    const [ifNot, ifStops] = [counting, counting + lost].map((count) => holds(count / trials.length, limit));
    const verdict = ifNot !== ifStops ? 'inconclusive' : ifNot ? 'pass' : 'fail';
    const reason = {
      pass: undefined,
      fail: discarded > 0 ? `${counted(discarded, 'discard')} counted against it.` : undefined,
      inconclusive: `It depends on ${counted(lost, 'interjection')} that this host lost.`,
    }[verdict];
    const words = `${key === 'stopped' ? '≥' : '≤'} ${percent(limit)}`;
    return { table, key, measured: `${stops} of ${trials.length}`, limit: words, verdict, reason } as const;
  };
  return [share('stopped', (has, least) => has >= least), share('stopped_at_most', (has, most) => has <= most)].flat();
}

function timeLimits(report: AnyReport, kind: Kind, table: string, limits: BargeInLimits): LimitOutcome[] {
  // Where the policy says how many must stop, the times are of those. Else one stop in a hundred could pass.
  const waits = stopWaits(report, kind).filter(({ ms }) => limits.stopped === undefined || Number.isFinite(ms));
  const lost = trialsOf(report, kind).filter(byHost);
  const best = [...lost.map(() => -Infinity), ...waits.map(({ ms, inexact }) => (inexact ? -Infinity : ms))];
  const endMs = report.barge_in?.results[kind].end_definition_uncertainty_ms.p50 ?? 0;
  return ([50, 95] as const).flatMap((rank): LimitOutcome | [] => {
    const [key, limitMs] = [`p${rank}`, limits[`p${rank}`]];
    if (limitMs === undefined) return [];
    const limit = `${limitMs} ms`;
    if (waits.length === 0) {
      const none = noData(table, key, limit, 'There is no stop to time.');
      return lost.length === trialsOf(report, kind).length ? { ...none, verdict: 'inconclusive' } : none;
    }
    const timesMs = waits.map(({ ms }) => ms);
    const [ms, lowestMs, bound] = [percentile(timesMs, rank), percentile(best, rank), boundOfConditions(report)];
    if (lowestMs === Infinity) return noData(table, key, limit, 'Too many interjections did not stop it.');
    const judged = judgeFigure({ ms, lowestMs, errorBarMs: errorBarMs(report, 'ingress') + endMs, bound }, limitMs);
    return { table, key, measured: milliseconds(ms, bound), limit, ...judged };
  });
}

export function bargeInOutcomes(reports: readonly AnyReport[], policy: Policy): LimitOutcome[] {
  return Object.entries(policy['barge-in']).flatMap(([profile, kinds]) =>
    Object.entries(kinds).flatMap(([name, limits = {}]) => {
      const [table, kind] = [`barge-in.${profile}.${name}`, (name === 'interrupt' ? 'interruption' : name) as Kind];
      const having = reports.filter((report) => profileOf(report) === profile && trialsOf(report, kind).length > 0);
      if (having.length === 0)
        return noData(table, 'interjections', 'at least 1', `The run has no ${kind} with this profile.`);
      return having.flatMap((report) => [
        ...shareLimits(trialsOf(report, kind), table, limits),
        ...timeLimits(report, kind, table, limits),
      ]);
    }),
  );
}
