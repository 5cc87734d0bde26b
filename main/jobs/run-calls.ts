// What every job that places calls does around its own script: conduct, calibration, the run folder, live progress.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { echoBeside } from '../../calibration/echo/stored.ts';
import { pathNote } from '../../calibration/echo/summary.ts';
import type { Manifest } from '../../engine/capture/manifest.ts';
import { refuseUsedFolder } from '../../engine/capture/run-writer.ts';
import type { CallNews } from '../../engine/conversation/live-call.ts';
import type { CallPlan } from '../../engine/conversation/place-call.ts';
import { beginRun, placeCalls, type Run } from '../../engine/conversation/run.ts';
import { type Manners, QUIET_MS } from '../../engine/conversation/turns.ts';
import { explain } from '../../engine/errors.ts';
import type { Line } from '../../engine/lines/line.ts';
import { sha256Of } from '../../engine/sha256.ts';
import type { Stimulus } from '../../engine/stimuli/stimulus.ts';
import { newRunFolder } from '../library/runs.ts';
import type { RunEvent } from './call-events.ts';
import { defaultCallsPerS, requireAuthorisation } from './conduct.ts';
import type { JobControl } from './job.ts';
import { LiveJudge } from './live-judge.ts';
import type { CallOptions } from './measure-options.ts';
import type { Route } from './routes/route.ts';

const GREETING_WAIT_MS = 3000;
/** It ends before the usual "are you still there?" at 10 s. */
const PATIENCE_MS = 8000;
const SECONDS_FOR_A_TURN = 60;

export interface Programme<Connected extends Line = Line> {
  readonly kind: Manifest['kind'];
  /** The most that any call takes. */
  readonly turns: number;
  /** All that any call may play. */
  readonly stimuli: readonly Stimulus[];
  plans(manners: Manners, maxCallS: number): readonly CallPlan<Connected>[];
}

export interface FinishedRun {
  readonly folder: string;
  /** Why the run was cut short, if its folder could not be written. The turns before that are kept. */
  readonly fault: string | undefined;
}

function mannersFor({ greetingWaitMs, patienceMs, timeoutMs }: CallOptions, { manners }: Route): Manners {
  return {
    greetingWaitMs: greetingWaitMs ?? manners?.greetingWaitMs ?? GREETING_WAIT_MS,
    patienceMs: patienceMs ?? manners?.patienceMs ?? PATIENCE_MS,
    quietMs: manners?.quietMs ?? QUIET_MS,
    timeoutMs,
  };
}

/** Turns the calls' news into progress events. */
function watch(
  run: Run,
  plans: readonly Pick<CallPlan, 'profile'>[],
  monitor: boolean,
  progress: (event: RunEvent) => void,
) {
  const { point, calibrations } = run.manifest;
  const judge = new LiveJudge(run.folder, {
    verdict: (verdict) => progress({ type: 'verdict', verdict }),
    turn(outcome, codec) {
      const { profile } = plans[outcome.call - 1];
      const calibrated = calibrations.some((one) => one.profile === profile && (one.codec ?? codec) === codec);
      const inexact = outcome.status === 'reported' && outcome.upperBound;
      progress({ type: 'turn', outcome, upperBound: inexact || !calibrated || point.uncharacterised !== undefined });
    },
  });
  const open = new Set<number>();
  const tell = (call: number, news: CallNews): void => {
    if (news.type === 'turn-ended') judge.turnEnded(call, news.turn);
    else if (news.type === 'state') {
      if (news.state === 'ended') open.delete(call);
      else open.add(call);
      progress({ ...news, call });
      if (news.state === 'ended' && run.manifest.kind === 'cases') judge.caseEnded(call);
    } else if (monitor && call === open.values().next().value) progress({ ...news, call });
  };
  return { tell, finish: () => judge.finish() };
}

export async function runCalls<Connected extends Line>(
  options: CallOptions,
  route: Route<Connected>,
  programme: Programme<Connected>,
  control: JobControl<RunEvent>,
): Promise<FinishedRun> {
  const { signal, progress } = control;
  const { target, line } = route;
  const folder = options.out ? resolve(options.out) : newRunFolder();
  const configHash = options.config === undefined ? undefined : sha256Of(readFileSync(options.config));
  refuseUsedFolder(folder);
  requireAuthorisation(route, options.authorised);

  const manners = mannersFor(options, route);
  const maxCallS = options.maxCallS ?? SECONDS_FOR_A_TURN * (programme.turns + 1);
  const plans = programme.plans(manners, maxCallS);
  const point = (await route.check?.(control, maxCallS)) ?? route.point;
  const calibrations = options.calibrate ? await route.calibrations(control) : [];
  const dialer = await route.open(control);
  try {
    const settings = {
      calls: plans.length,
      turns: programme.turns,
      concurrency: Math.min(options.concurrency, plans.length),
      profiles: options.profiles,
      seed: options.seed,
      patience_ms: manners.patienceMs,
      timeout_ms: manners.timeoutMs,
      max_call_s: maxCallS,
      playout_target_ms: options.playoutMs,
    };
    const subject = { sut_identifier: options.name ?? target, sut_config_sha256: configHash };
    const echo = echoBeside(route);
    const notes = echo && [pathNote(echo)];
    const description = { kind: programme.kind, target, subject, line, point, notes, settings, calibrations };
    const run = beginRun(folder, description, [...new Set(programme.stimuli)]);
    progress({ type: 'started', folder, target, calls: plans.length, turns: programme.turns });
    const { tell, finish } = watch(run, plans, options.monitor, progress);
    const callsPerS = options.rate ?? defaultCallsPerS(route);
    const error = await placeCalls(run, dialer, plans, { callsPerS, signal, tell }).finally(finish);
    return { folder, fault: error && (explain(error) ?? `${folder} could not be written: ${error.message}`) };
  } finally {
    await dialer.close();
  }
}
