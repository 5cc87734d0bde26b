// Several runs as one, so that machines can share a load that no single host holds.

import { summariseTrials } from '../barge-in/report.ts';
import type { Trial } from '../barge-in/schema.ts';
import type { ClockError, InstrumentError } from '../capture/instrument-error.ts';
import { type CaseVerdict, collated } from '../cases/schema.ts';
import { InputError } from '../errors.ts';
import type { StimulusRecord } from '../stimuli/record.ts';
import type { Breakdown } from '../traces/breakdown.ts';
import { pooledBreakdowns } from '../traces/waterfalls/evidence.ts';
import { boundOf } from './bound.ts';
import { measurementId, stimulusSet } from './build.ts';
import { type Difference, differences, differenceWords } from './comparability.ts';
import { NO_CODEC } from './context.ts';
import { isInexact, withMeasurements } from './results.ts';
import { isReported, kindOfRun, type Report } from './schema.ts';

function obstacles(a: Report, b: Report): Difference[] {
  if (kindOfRun(a) !== kindOfRun(b)) return [{ what: 'kind', a: kindOfRun(a), b: kindOfRun(b), forbids: 'pooling' }];
  return differences(a, b).filter(({ forbids }) => forbids !== 'nothing');
}

function worstCalibration(reports: readonly Report[]): InstrumentError | null {
  const all = reports.flatMap(({ instrument }) => instrument.calibration ?? []);
  if (all.length < reports.length) return null;
  const worst = (clock: 'ingress' | 'playout'): ClockError =>
    all.map((each) => each[clock]).reduce((a, b) => (b.p95_abs_error_ms > a.p95_abs_error_ms ? b : a));
  const conditions = [...new Set(all.map((each) => each.conditions))].join(' | ');
  return { ...all[0], conditions, ingress: worst('ingress'), playout: worst('playout') };
}

function pooledStimuli(reports: readonly Report[]): Partial<Report['subject']> {
  const all: StimulusRecord[] = reports.flatMap(({ subject }) => subject.stimuli);
  if (all.length === 0) return { stimulus_id: reports.map(({ subject }) => subject.stimulus_id).join(',') };
  const byId = [...Map.groupBy(all, ({ id }) => id).values()];
  const clash = byId.find((records) => records.some(({ sha256 }) => sha256 !== records[0].sha256));
  if (clash)
    throw new InputError(`These runs cannot be pooled: their stimuli named ${clash[0].id} are different sounds.`);
  return stimulusSet(byId.map(([record]) => record));
}

/** Calls are numbered on from one report to the next. `source` and `source_call` lead back to the capture. */
function merged(reports: readonly Report[]): Report {
  if (reports.length === 1) return reports[0];
  const heard = reports.filter(({ measurement }) => measurement.codec !== NO_CODEC);
  const [first] = heard.length > 0 ? heard : reports;
  const uncertainties = heard.flatMap(({ measurement }) => measurement.reference_point_uncertainty_ms ?? []);
  const { breakdowns: _ofOneRun, ...rest } = first;
  const pool: Report = {
    ...rest,
    instrument: { ...first.instrument, calibration: worstCalibration(heard.length > 0 ? heard : reports) },
    measurement: {
      ...first.measurement,
      reference_point_uncharacterised: heard.map((r) => r.measurement.reference_point_uncharacterised).find(Boolean),
      reference_point_uncertainty_ms: uncertainties.length > 0 ? Math.max(...uncertainties) : undefined,
    },
    subject: { ...first.subject, ...pooledStimuli(reports) },
    notes: [...new Set(reports.flatMap(({ notes }) => notes))],
    sources: [],
    calls: [],
    measurements: [],
    captures: [],
  };
  const breakdowns: Breakdown[] = [];
  const [trials, verdicts]: [Trial[], CaseVerdict[]] = [[], []];
  for (const report of reports) {
    const numbers = new Map(report.calls.map(({ call }, at) => [call, pool.calls.length + at + 1]));
    const renumbered = (call: number): number => numbers.get(call) ?? call;
    const firstSource = pool.sources.length;
    const usual = boundOf(report, false);
    pool.sources.push(...report.sources);
    for (const each of report.calls) {
      pool.calls.push({ ...each, call: renumbered(each.call), source: firstSource + each.source });
    }
    for (const file of report.captures) pool.captures.push({ ...file, id: `c${renumbered(Number(file.id.slice(1)))}` });
    for (const { waterfalls, ...about } of report.breakdowns ?? []) {
      breakdowns.push({ ...about, waterfalls: waterfalls.map((each) => ({ ...each, call: renumbered(each.call) })) });
    }
    for (const each of report.barge_in?.trials ?? []) trials.push({ ...each, call: renumbered(each.call) });
    for (const each of report.cases ?? []) verdicts.push({ ...each, call: renumbered(each.call) });
    for (const turn of report.measurements) {
      const call = renumbered(turn.call);
      const bound = isReported(turn) && { bound: boundOf(pool, isInexact(turn, usual)) };
      pool.measurements.push({ ...turn, id: measurementId(call, turn.turn), call, ...bound });
    }
  }
  if (breakdowns.length > 0) pool.breakdowns = pooledBreakdowns(breakdowns);
  if (pool.barge_in)
    pool.barge_in = summariseTrials(
      trials,
      reports.flatMap((each) => each.barge_in?.control_lengths_ms ?? []),
    );
  if (pool.cases) pool.cases = collated(verdicts);
  return withMeasurements(pool, pool.measurements);
}

/** Pools whatever is comparable, and leaves the rest as reports of their own. */
export function poolComparable(reports: readonly Report[]): Report[] {
  const groups: Report[][] = [];
  for (const report of reports) {
    const group = groups.find((members) => members.every((member) => obstacles(member, report).length === 0));
    if (group) group.push(report);
    else groups.push([report]);
  }
  for (const group of groups) {
    const [, [twice] = []] =
      [
        ...Map.groupBy(
          group.flatMap(({ sources }) => sources),
          ({ id }) => id,
        ),
      ].find(([, same]) => same.length > 1) ?? [];
    if (twice)
      throw new InputError(`The same ${twice.kind} (${twice.name}) is given twice, so its turns would count double.`);
  }
  return groups.map(merged);
}

/** Pools runs, each given as its reports. A run that has nothing in common with the first of its kind is refused, with the reason. */
export function poolRuns(runs: readonly (readonly Report[])[]): Report[] {
  for (const reports of runs.filter(({ length }) => length > 0)) {
    const first = runs.find(([other]) => other && kindOfRun(other) === kindOfRun(reports[0])) ?? reports;
    const found = reports.flatMap((report) => first.map((each) => obstacles(each, report)));
    const [fewest = []] = found.sort((a, b) => a.length - b.length);
    if (fewest.length > 0) {
      throw new InputError(
        `These runs cannot be pooled. They differ in ${differenceWords(fewest)}. Take each by itself.`,
      );
    }
  }
  return poolComparable(runs.flat());
}
