import { mean } from 'simple-statistics';
import type { ClockError, InstrumentError } from '../engine/capture/instrument-error.ts';
import { CallError } from '../engine/errors.ts';
import { INSTRUMENT } from '../engine/instrument.ts';
import { impairmentNamed } from '../engine/network/profiles.ts';
import { percentile, tidy } from '../engine/statistics.ts';
import { thisHost } from '../engine/this-host.ts';
import { channelFault, checkChannel } from './channel-check.ts';
import { CALIBRATION_FORMAT, type Calibration, type Conditions, type Point, type Sweep } from './record.ts';

const FEWEST_POINTS = 20;
const LARGEST_BIAS_MS = 2;
const LARGEST_ERROR_MS = 5;
/** Timing noise has a spread as large as its bias. A bias this many times its spread has another cause. */
const ARITHMETIC_RATIO = 4;

function errorOf(residualsMs: readonly number[]): ClockError {
  return { bias_ms: tidy(mean(residualsMs)), p95_abs_error_ms: percentile(residualsMs.map(Math.abs), 95) };
}

function sweepOf(points: readonly Point[]): Sweep {
  return {
    ingress: errorOf(points.map((point) => point.residual_ms)),
    playout: errorOf(points.map((point) => point.playout_residual_ms)),
    points: [...points],
  };
}

function worse(one: ClockError, other: ClockError | undefined): ClockError {
  return other && other.p95_abs_error_ms > one.p95_abs_error_ms ? other : one;
}

function verdictOn({ ingress, playout, points }: Sweep, offGrid: Sweep | undefined): Calibration['verdict'] {
  const failed = (words: string): Calibration['verdict'] => ({ passed: false, words });
  const error = worse(ingress, playout);
  const residualsMs = points.map((point) => (error === ingress ? point.residual_ms : point.playout_residual_ms));
  const spreadMs = percentile(
    residualsMs.map((residualMs) => Math.abs(residualMs - error.bias_ms)),
    95,
  );
  const [bias, p95] = [error.bias_ms, error.p95_abs_error_ms].map((ms) => `${ms.toFixed(3)} ms`);
  if (Math.abs(error.bias_ms) > Math.max(LARGEST_BIAS_MS, ARITHMETIC_RATIO * spreadMs)) {
    return failed(`A bias of ${bias} with so tight a spread is arithmetic, not timing noise. Do not trust this build.`);
  }
  if (Math.abs(error.bias_ms) > LARGEST_BIAS_MS || error.p95_abs_error_ms > LARGEST_ERROR_MS) {
    return failed(
      `The error reaches ${p95}, so this host is too busy to measure on. Close other work, or call less at once.`,
    );
  }
  if (points.length < FEWEST_POINTS) {
    return failed(
      `Only ${points.length} turns gave a figure, so this host is too busy to measure on. Close other work.`,
    );
  }
  const anyAgentMs = worse(error, offGrid && worse(offGrid.ingress, offGrid.playout)).p95_abs_error_ms;
  return { passed: true, words: `This host measures to within ${anyAgentMs.toFixed(3)} ms, 19 times out of 20.` };
}

export interface SweepResult {
  readonly points: readonly Point[];
  readonly offGridPoints: readonly Point[];
  readonly discarded: number;
}

export function describeConditions({ codec, profile, concurrency, loop }: Conditions): string {
  return `${codec}, ${profile} network, up to ${concurrency} calls at once, ${loop}`;
}

export function summarise(conditions: Conditions, against: string, result: SweepResult): Calibration {
  if (result.points.length === 0) {
    throw new CallError('No turn of the calibration gave a figure. Close other work, or call less at once.');
  }
  const sweep = sweepOf(result.points);
  const offGrid = result.offGridPoints.length > 0 ? sweepOf(result.offGridPoints) : undefined;
  const profile = impairmentNamed(conditions.profile);
  const channel = profile && checkChannel(profile, [...result.points, ...result.offGridPoints]);
  const fault = channelFault(channel);
  return {
    format: CALIBRATION_FORMAT,
    conditions: describeConditions(conditions),
    against,
    measured_unix_ms: Date.now(),
    ...sweep,
    off_grid: offGrid,
    channel,
    n_discarded: result.discarded,
    verdict: fault ? { passed: false, words: fault } : verdictOn(sweep, offGrid),
    holds_for: conditions,
    host_id: thisHost().id,
    instrument_version: INSTRUMENT.version,
  };
}

/** What a report says of the instrument. A real agent's packets cannot be predicted, so it gets the worse figure. */
export function instrumentError(calibration: Calibration, target: 'reference' | 'real'): InstrumentError {
  const { conditions, against, measured_unix_ms, ingress, playout } = calibration;
  const offGrid = target === 'real' ? calibration.off_grid : undefined;
  return {
    conditions,
    against,
    measured_unix_ms,
    ingress: worse(ingress, offGrid?.ingress),
    playout: worse(playout, offGrid?.playout),
  };
}
