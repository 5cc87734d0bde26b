import { VARIANT_NAMES, type VariantName } from '../../analysis/settings.ts';
import { NS_PER_MS } from '../../time.ts';
import type { Measurement, Report } from '../schema.ts';

export type BoundaryName = 't0' | 't1' | 'playout' | 'contiguous' | 'answer' | 'unprompted' | VariantName;

/**
 * The instants behind a turn's figures. The later ones count from t1, since a figure has had any codec delay and
 * declared offset taken out, and the audio has not.
 */
export function boundariesOf(turn: Measurement): Partial<Record<BoundaryName, number>> {
  const start = { t0: turn.t0_ns ?? undefined, unprompted: turn.unprompted_end_ns ?? undefined };
  if (turn.status === 'discarded') return start;
  const at = (figureMs: number | null): number | undefined =>
    figureMs === null ? undefined : turn.t1_ns + (figureMs - turn.figure.ingress_ms) * NS_PER_MS;
  return {
    ...start,
    ...Object.fromEntries(VARIANT_NAMES.map((name) => [name, at(turn.ingress_ms[name])])),
    t1: turn.t1_ns,
    playout: at(turn.figure.playout_ms),
    contiguous: at(turn.contiguous_ms),
    answer: at(turn.answer_ms),
  };
}

/** The instants behind a call's verdict or stop times. */
export function markedIn({ cases = [], barge_in }: Report, call: number): number[] {
  const evidence = cases.flatMap((one) => (one.call === call ? one.evidence.map(({ at_ns }) => at_ns) : []));
  const cuts = (barge_in?.trials ?? []).flatMap((trial) =>
    trial.call === call && trial.status === 'reported'
      ? [trial.answer_start_ns, trial.start_ns, trial.end_ns, trial.resumed_ns ?? trial.end_ns]
      : [],
  );
  return [...evidence, ...cuts];
}
