// A sweep: real calls to a responder whose latency is known, through the same capture and analysis as any run.
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { STANDARD_SETTINGS } from '../engine/analysis/settings.ts';
import type { Manifest } from '../engine/capture/manifest.ts';
import { beginRun, placeCalls } from '../engine/conversation/run.ts';
import { conversation, type Manners } from '../engine/conversation/turns.ts';
import { CallError } from '../engine/errors.ts';
import type { Dialer } from '../engine/lines/line.ts';
import { builtIn } from '../engine/stimuli/built-in.ts';
import { homeFolder } from '../native/home.ts';
import { sweepDelaysMs } from './delays.ts';
import { type LiveResiduals, liveResiduals } from './live-residuals.ts';
import type { Calibration, Conditions, Point } from './record.ts';
import { residualsOf } from './residuals.ts';
import type { ResponderInput } from './responder/options.ts';
import { startResponder } from './responder/start.ts';
import { type SweepResult, summarise } from './summary.ts';

export interface SweepPlan {
  readonly conditions: Conditions;
  /** What answers, and over what, in words. */
  readonly against: string;
  readonly responder: ResponderInput;
  readonly endpoint: Pick<Manifest, 'line' | 'point'>;
  dialer(target: string): Dialer;
}

export interface SweepControl {
  readonly signal: AbortSignal;
  /** Called as each turn ends. */
  progress(done: number, total: number): void;
  /** Is given each turn's residual while the sweep runs. */
  readonly watch?: (result: SweepResult) => void;
}

const TURNS = 3;
const WANTED_POINTS = 40;
const MOST_ROUNDS = 3;
const CALLS_PER_S = 200;
const MAX_CALL_S = 30;
const DEPTH_MS = STANDARD_SETTINGS.playout_target_ms;
/** The responder does not greet or pause. The first wait lets the playout anchor see its 25 packets. */
const MANNERS: Manners = { greetingWaitMs: 100, quietMs: 150, patienceMs: 0, timeoutMs: 2500 };

async function callResponder(
  folder: string,
  target: string,
  sweep: SweepPlan,
  control: SweepControl,
  live: LiveResiduals | undefined,
): Promise<void> {
  const { profile, concurrency } = sweep.conditions;
  const [probe] = builtIn('probe');
  const settings = {
    calls: concurrency,
    turns: TURNS,
    concurrency,
    profiles: [profile],
    patience_ms: MANNERS.patienceMs,
    timeout_ms: MANNERS.timeoutMs,
    max_call_s: MAX_CALL_S,
    playout_target_ms: DEPTH_MS,
  };
  const description = { target, subject: { sut_identifier: 'reference' }, settings, calibrations: [] };
  const run = beginRun(folder, { kind: 'measure', ...description, ...sweep.endpoint }, [probe]);
  const plan = conversation(Array(TURNS).fill(probe), MANNERS, { profile, maxCallS: MAX_CALL_S });
  const dialer = sweep.dialer(target);
  let done = 0;
  const error = await placeCalls(run, dialer, Array(concurrency).fill(plan), {
    callsPerS: CALLS_PER_S,
    signal: control.signal,
    tell(call, news) {
      if (news.type !== 'turn-ended') return;
      control.progress(++done, concurrency * TURNS);
      live?.turnEnded({ call, turn: news.turn });
    },
  }).finally(() => dialer.close());
  if (error) throw error;
  if (control.signal.aborted) throw new CallError('The calibration was stopped before it had finished.');
}

async function oneRound(sweep: SweepPlan, control: SweepControl): Promise<SweepResult> {
  const delaysMs = sweepDelaysMs(sweep.conditions.concurrency * TURNS);
  const responder = await startResponder({ delaysMs, answer: 'short-answer', ...sweep.responder });
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(homeFolder('calibrations'), 'sweep-'));
    const live = control.watch && liveResiduals(folder, responder.truths, control.watch);
    await callResponder(folder, responder.address, sweep, control, live).finally(() => live?.finish());
    return await residualsOf(folder, responder.truths);
  } finally {
    await responder.stop();
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

/** One stall of the host discards a turn of every call. Another round makes up for it, and every point is kept. */
export async function runSweep(sweep: SweepPlan, control: SweepControl): Promise<Calibration> {
  const result = { points: [] as Point[], offGridPoints: [] as Point[], discarded: 0 };
  for (let round = 0; round < MOST_ROUNDS && result.points.length < WANTED_POINTS; round++) {
    const { points, offGridPoints, discarded } = await oneRound(sweep, control);
    result.points.push(...points);
    result.offGridPoints.push(...offGridPoints);
    result.discarded += discarded;
  }
  return summarise(sweep.conditions, sweep.against, result);
}
