import type { Fields } from '../json-fields.ts';
import type { Stages, TraceSource, TraceTurn } from './schema.ts';

/** A JSON object, or a line of a log. */
export type TraceRecord = Fields | string;

export interface Reading {
  readonly turns: TraceTurn[];
  readonly notes: string[];
}

/** Gathers one form of trace. */
export interface Collector {
  /** Says whether the record was of this form. `origin` names its file. */
  add(record: TraceRecord, origin: string): boolean;
  finish(): Reading;
}

export interface TraceReader {
  readonly source: TraceSource;
  readonly title: string;
  start(): Collector;
}

/** To the microsecond, which drops the noise of turning seconds into milliseconds. */
export function tidyMs(ms: number): number;
export function tidyMs(ms: number | undefined): number | null;
export function tidyMs(ms: number | undefined): number | null {
  return ms === undefined ? null : Math.round(ms * 1000) / 1000;
}

export function between(fromMs: number | undefined, toMs: number | undefined): number | undefined {
  return fromMs === undefined || toMs === undefined ? undefined : toMs - fromMs;
}

/** Leaves out the stages that were not measured. */
export function knownStages(stages: Record<string, number | undefined>): Stages {
  const known: Stages = {};
  for (const name in stages) {
    const ms = stages[name];
    if (ms !== undefined) known[name] = tidyMs(ms);
  }
  return known;
}

/** The clocks of a turn whose outputs are marked. An apology is never timed. */
export function clocksOf(outputs: NonNullable<TraceTurn['outputs']>): Clocks {
  const first = outputs.find(({ kind }) => kind !== 'apology');
  const answer = outputs.find(({ kind }) => kind === 'answer');
  const failed = !answer && outputs.some(({ kind }) => kind === 'apology');
  return {
    outcome: failed ? 'error' : first ? 'responded' : 'silent',
    first_output_ms: first?.after_ms ?? null,
    answer_ms: answer?.after_ms ?? null,
    outputs,
  };
}
type Clocks = Pick<TraceTurn, 'outcome' | 'first_output_ms' | 'answer_ms' | 'outputs'>;
