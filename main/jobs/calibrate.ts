import type { Calibration } from '../../calibration/record.ts';
import { sweepRtp } from '../../calibration/rtp-sweep.ts';
import { storeCalibration } from '../../calibration/store.ts';
import { validated } from '../../engine/errors.ts';
import { type CalibrateEvent, type CalibrateOptions, calibrateOptionsSchema } from './calibrate-options.ts';
import type { Job } from './job.ts';

/** Calibrates this host's RTP path, and stores the result for the runs that it fits. */
export const calibrate: Job<CalibrateOptions, CalibrateEvent, Calibration> = async (input, { signal, progress }) => {
  const sweep = validated(calibrateOptionsSchema, input, 'calibrate');
  const calibration = await sweepRtp(sweep, { signal, progress: (done, total) => progress({ done, total }) });
  storeCalibration(calibration);
  return calibration;
};
