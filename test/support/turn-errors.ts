// Holds each turn of a run to the responder's log, also behind a relay and under a network profile.
import { residualsOf } from '../../calibration/residuals.ts';
import type { Truth } from '../../calibration/responder/truth.ts';
import { openRun, readEvents } from '../../engine/capture/run-reader.ts';
import { impairmentNamed } from '../../engine/network/profiles.ts';
import type { Report } from '../../engine/report/schema.ts';
import { NS_PER_MS } from '../../engine/time.ts';

const SAME_TURN_MS = 500;

export interface TurnErrors {
  /** Of each turn that claims to be exact, at ingress and at playout. */
  readonly ingressMs: readonly number[];
  readonly playoutMs: readonly number[];
  /** How far each turn whose onset was lost lies above the quickest that its packet could have come. */
  readonly boundMarginsMs: readonly number[];
}

function portOf(folder: string, call: number): number | undefined {
  return readEvents(openRun(folder), call).find((event) => event.type === 'media')?.local.port;
}

/** A relay hides the caller's ports, so calls are told apart by their order. They must have been dialled well apart. */
export function behindRelay(folder: string, truths: readonly Truth[]): Truth[] {
  return truths.map((truth) => ({ ...truth, caller_port: portOf(folder, truth.call) }));
}

export async function turnErrors(
  folder: string,
  reports: readonly Report[],
  truths: readonly Truth[],
): Promise<TurnErrors> {
  const { points } = await residualsOf(folder, truths);
  const { started_host_ns = Number.NaN } = openRun(folder).manifest;
  const boundMarginsMs = reports.flatMap(({ measurements, measurement }) =>
    measurements.flatMap((turn) => {
      if (turn.status !== 'reported' || !turn.flags.includes('onset_frame_lost')) return [];
      const upMs = ({ t0_host_ns }: Truth): number => (t0_host_ns - started_host_ns - turn.t0_ns) / NS_PER_MS;
      const port = portOf(folder, turn.call);
      const truth = truths.find((one) => one.caller_port === port && Math.abs(upMs(one)) < SAME_TURN_MS);
      const floorMs = impairmentNamed(measurement.network_profile ?? 'clean')?.delayMs ?? 0;
      return truth ? turn.figure.ingress_ms - upMs(truth) - truth.sent_ms - floorMs : [];
    }),
  );
  return {
    ingressMs: points.map((point) => point.residual_ms),
    playoutMs: points.map((point) => point.playout_residual_ms),
    boundMarginsMs,
  };
}
