// Turnscope as a library: the terminal's own `measure` and `analyze`.
import type { AnalyzeEvent, AnalyzeOptions, AnalyzeResult } from './jobs/analyze-options.ts';
import type { RunEvent } from './jobs/call-events.ts';
import type { JobControl } from './jobs/job.ts';
import type { MeasureOptions } from './jobs/measure-options.ts';

export type { Refusal } from '../engine/capture/source.ts';
export { explain } from '../engine/errors.ts';
export type { Bound, Distribution, Measurement, Report, Results } from '../engine/report/schema.ts';
export type { Trace } from '../engine/traces/schema.ts';
export type { AnalyzeEvent, AnalyzeOptions, AnalyzeResult, MeasureOptions, RunEvent };

/** After an abort, a job hangs up and resolves with the turns that it has. */
export type Control<Event> = Partial<JobControl<Event>>;

export interface MeasureResult extends AnalyzeResult {
  readonly folder: string;
  /** What ended the run early, such as a full disk. */
  readonly fault?: string;
}

function whole<Event>({ signal = new AbortController().signal, progress }: Control<Event>): JobControl<Event> {
  return { signal, progress: (event) => progress?.(event) };
}

/** Calls an agent, takes turns with it, and reports how long it took to answer each. */
export async function measure(options: MeasureOptions, control: Control<RunEvent> = {}): Promise<MeasureResult> {
  return (await import('./jobs/measure.ts')).measure(options, whole(control));
}

/** Finds the latency in run folders, packet captures, recordings and traces. */
export async function analyze(options: AnalyzeOptions, control: Control<AnalyzeEvent> = {}): Promise<AnalyzeResult> {
  return (await import('./jobs/analyze.ts')).analyze(options, whole(control));
}
