import { join } from 'node:path';
import { conversation } from '../../engine/conversation/turns.ts';
import { explain, validated } from '../../engine/errors.ts';
import { reportsJson } from '../../engine/report/json.ts';
import { loadStimuli } from '../../engine/stimuli/load.ts';
import { writeWhole } from '../../native/files.ts';
import { analyze } from './analyze.ts';
import type { AnalyzeResult } from './analyze-options.ts';
import type { RunEvent } from './call-events.ts';
import { unconfirmedHosts } from './conduct.ts';
import type { Job, JobControl } from './job.ts';
import { callOptionsSchema, type MeasureOptions, measureOptionsSchema } from './measure-options.ts';
import { routeTo } from './routes/routes.ts';
import { type FinishedRun, runCalls } from './run-calls.ts';

export type MeasureResult = FinishedRun & AnalyzeResult;

/** The hosts of a target that the user has yet to confirm that they may call. */
export async function hostsToConfirm(input: MeasureOptions): Promise<string[]> {
  return unconfirmedHosts(await routeTo(validated(callOptionsSchema, input, 'measure')));
}

/** Derives a run's report from its folder, just as `analyze` will later, and keeps it there. */
export async function reportOn(run: FinishedRun, { progress }: JobControl<RunEvent>): Promise<MeasureResult> {
  progress({ type: 'analysing' });
  // The user's stop ended the calls. The turns so far are still wanted.
  const result = await analyze({ paths: [run.folder] }, { signal: new AbortController().signal, progress() {} });
  try {
    writeWhole(join(run.folder, 'report.json'), reportsJson(result.reports));
    return { ...result, ...run };
  } catch (error) {
    return { ...result, ...run, fault: run.fault ?? explain(error) ?? String(error) };
  }
}

/** Calls an agent, takes turns with it, and reports how long it took to answer each. */
export const measure: Job<MeasureOptions, RunEvent, MeasureResult> = async (input, control) => {
  const options = validated(measureOptionsSchema, input, 'measure');
  const route = await routeTo(options);
  const library = await loadStimuli(options.stimuli);
  const { calls, turns, profiles } = options;
  // The built-in questions go round from call to call, so that none is always first. The user's are a script.
  const stride = options.stimuli.length === 0 || turns < library.length ? turns : 0;
  const scripts = Array.from({ length: Math.min(calls, library.length) }, (_, call) =>
    Array.from({ length: turns }, (_, turn) => library[(call * stride + turn) % library.length]),
  );
  const run = await runCalls(
    options,
    route,
    {
      kind: 'measure',
      turns,
      stimuli: scripts.flat(),
      // Profiles take turns, so that a drift in the agent is not taken for an effect of the network.
      plans: (manners, maxCallS) =>
        Array.from({ length: calls }, (_, call) =>
          profiles.map((profile) => conversation(scripts[call % scripts.length], manners, { profile, maxCallS })),
        ).flat(),
    },
    control,
  );
  return reportOn(run, control);
};
