import type { Calibration, Conditions } from '../../../calibration/record.ts';
import { fittingCalibration, storeCalibration } from '../../../calibration/store.ts';
import { describeConditions } from '../../../calibration/summary.ts';
import type { SweepControl } from '../../../calibration/sweep.ts';
import type { RunEvent } from '../call-events.ts';
import type { JobControl } from '../job.ts';

/** A calibration that passed for these conditions: a stored one, or else one that is measured now. */
export async function calibrated(
  conditions: Conditions,
  sweep: (control: SweepControl) => Promise<Calibration>,
  { signal, progress }: JobControl<RunEvent>,
): Promise<Calibration | undefined> {
  const stored = fittingCalibration(conditions);
  if (stored) return stored;
  progress({ type: 'calibrating', conditions: describeConditions(conditions) });
  const calibration = await sweep({ signal, progress: (done, total) => progress({ type: 'swept', done, total }) });
  storeCalibration(calibration);
  const { passed, words } = calibration.verdict;
  progress({ type: 'remark', text: passed ? words : `${words} The figures will be upper bounds.` });
  return passed ? calibration : undefined;
}
