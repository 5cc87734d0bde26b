// Lays the caller's figures beside the responder's truth.
import { analyseCall } from '../engine/analysis/analyse-call.ts';
import { STANDARD_SETTINGS } from '../engine/analysis/settings.ts';
import type { ReportedTurn } from '../engine/analysis/turn.ts';
import { openRun, readCall, readEvents } from '../engine/capture/run-reader.ts';
import { tidy } from '../engine/statistics.ts';
import { NS_PER_MS } from '../engine/time.ts';
import { pathsOf, type TurnPath } from './path.ts';
import type { Point } from './record.ts';
import type { Truth } from './responder/truth.ts';
import type { SweepResult } from './summary.ts';

/** Turns of one call lie seconds apart, so this cannot choose between two by their error. */
const SAME_TURN_NS = 500 * NS_PER_MS;

function pointOf({ figure }: ReportedTurn, truth: Truth, { upMs, downMs, anchorMs }: Required<TurnPath>): Point {
  // No sample plays before it arrives.
  const playsMs = Math.max(truth.due_ms + anchorMs + STANDARD_SETTINGS.playout_target_ms, truth.sent_ms + downMs);
  return {
    programmed_ms: truth.programmed_ms,
    in_frame_offset_ms: truth.in_frame_offset_ms,
    residual_ms: tidy(figure.ingressMs - upMs - truth.sent_ms - downMs),
    playout_residual_ms: tidy(figure.playoutMs - upMs - playsMs),
    path_ms: upMs + downMs > 0 ? tidy(upMs + downMs) : undefined,
  };
}

export type TurnOfCall = Pick<ReportedTurn, 'call' | 'turn'>;

/** For calls that went straight to a responder on this host: all of a finished run, or `only` one finished turn. */
export async function residualsOf(folder: string, truths: readonly Truth[], only?: TurnOfCall): Promise<SweepResult> {
  const run = openRun(folder);
  const { started_host_ns = Number.NaN, settings } = run.manifest;
  const result = { points: [] as Point[], offGridPoints: [] as Point[], discarded: 0 };
  for (let call = only?.call ?? 1; call <= (only?.call ?? settings.calls); call++) {
    const port = readEvents(run, call).find((event) => event.type === 'media')?.local.port;
    const truthOf = ({ question }: ReportedTurn): Truth | undefined =>
      truths.find(
        ({ caller_port, t0_host_ns }) =>
          caller_port === port && Math.abs(t0_host_ns - started_host_ns - question.t0Ns) < SAME_TURN_NS,
      );
    const tracks = await readCall(run, call);
    // A responder that stalled for so long that its clock seemed to break is no ruler for playout.
    const honest = !tracks.agent.frames.segment.some((segment) => segment > 0);
    const pathOf = pathsOf(folder, tracks);
    for (const turn of analyseCall(tracks, STANDARD_SETTINGS).turns) {
      if (only && turn.turn !== only.turn) continue;
      // A figure that is flagged as an upper bound makes no claim to be exact.
      const truth = honest && turn.status === 'reported' && !turn.upperBound && truthOf(turn);
      if (!truth) {
        result.discarded++;
        continue;
      }
      const path = pathOf(turn);
      // Where the question's last packet was lost, the responder went by when it should have come.
      const { upMs = (truth.t0_host_ns - started_host_ns - turn.question.t0Ns) / NS_PER_MS } = path;
      (truth.off_grid ? result.offGridPoints : result.points).push(pointOf(turn, truth, { ...path, upMs }));
    }
  }
  return result;
}
