// The one rule for what a figure may claim.
import type { ReferencePoint } from './context.ts';
import type { AnyReport } from './foreign.ts';
import type { Bound, Report } from './schema.ts';
import { counted, milliseconds } from './words.ts';

export type Conditions = Pick<Report, 'instrument' | 'measurement'>;
type Reason = Report['bound_reasons'][number];

/** The points that Turnscope can characterise by itself, each with the way to. */
const CALIBRATED_BY: Partial<Record<ReferencePoint, string>> = {
  'rtp-endpoint': 'Once turnscope calibrate passes, measure again without --no-calibrate.',
  'websocket-endpoint': 'Once turnscope calibrate --websocket passes, measure again without --no-calibrate.',
  'endpoint-audio': 'Run turnscope calibrate --device NAME with a loopback cable, then measure again.',
};
const DECLARE = 'If you know what it adds, declare that with --offset, --uncertainty and --evidence.';

function verdict({ instrument, measurement }: Conditions): { bound: Bound; reasons: Reason[] } {
  const { declaration, captured_at, reference_point, reference_point_uncharacterised } = measurement;
  if (declaration) {
    const offset = `${milliseconds(declaration.offset_ms)} ± ${milliseconds(declaration.uncertainty_ms)}`;
    const why = `A declared offset of ${offset} is taken out. Turnscope has not checked it. Evidence: ${declaration.evidence}`;
    return { bound: 'declared', reasons: [{ why }] };
  }
  if (captured_at === 'agent') {
    const why = "This was captured at the agent's side, so the path to and from the caller is left out.";
    return {
      bound: 'lower-bound',
      reasons: [{ why, remedy: "Capture at the caller's side, or measure a live call." }],
    };
  }
  const remedy = CALIBRATED_BY[reference_point];
  const reasons: Reason[] = [];
  if (reference_point_uncharacterised) reasons.push({ why: reference_point_uncharacterised });
  else if (!remedy) reasons.push({ why: 'The delay that this reference point adds is unknown.', remedy: DECLARE });
  else if (!instrument.calibration) reasons.push({ why: 'No calibration fits these conditions.', remedy });
  return { bound: reasons.length > 0 ? 'upper-bound' : 'estimate', reasons };
}

/** `inexact`: the onset of this turn, or of one among these turns, was lost, stamped late or masked. */
export function boundOf(conditions: Conditions, inexact: boolean): Bound {
  const { bound } = verdict(conditions);
  return inexact && bound !== 'lower-bound' ? 'upper-bound' : bound;
}

export function boundReasons(conditions: Conditions, inexactTurns: number): Reason[] {
  const { reasons } = verdict(conditions);
  if (inexactTurns === 0) return reasons;
  const why = `In ${counted(inexactTurns, 'turn')} the start of the reply was lost, read late, under an echo or too faint for its line, so the true wait may be shorter.`;
  return [...reasons, { why }];
}

/** How far the instrument and the reference point may put a figure off, either way. */
export function errorBarMs({ instrument, measurement }: AnyReport, clock: 'ingress' | 'playout'): number {
  return (
    (instrument.calibration?.[clock].p95_abs_error_ms ?? 0) +
    (measurement.reference_point_uncertainty_ms ?? 0) +
    (measurement.declaration?.uncertainty_ms ?? 0)
  );
}
