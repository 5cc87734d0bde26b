import { sweepWebsocket } from '../../calibration/mock-engine/sweep.ts';
import type { Calibration } from '../../calibration/record.ts';
import { sweepRtp } from '../../calibration/rtp-sweep.ts';
import { storeCalibration } from '../../calibration/store.ts';
import type { SweepControl } from '../../calibration/sweep.ts';
import { validated } from '../../engine/errors.ts';
import { refuseProfiles, wireFormatFor } from '../../engine/lines/websocket/dialer.ts';
import { type CalibrateEvent, type CalibrateOptions, calibrateOptionsSchema } from './calibrate-options.ts';
import type { Job, JobControl } from './job.ts';

function sweep(input: CalibrateOptions, { signal, progress }: JobControl<CalibrateEvent>): Promise<Calibration> {
  const { websocket, codec, profile, concurrency, monitor } = validated(calibrateOptionsSchema, input, 'calibrate');
  const control: SweepControl = {
    signal,
    progress: (done, total) => progress({ type: 'swept', done, total }),
    watch: monitor ? (result) => progress({ type: 'residuals', ...result }) : undefined,
  };
  if (!websocket) return sweepRtp({ codec: codec ?? 'pcmu', profile, concurrency }, control);
  refuseProfiles([profile]);
  return sweepWebsocket({ codec: wireFormatFor(codec, {}).codec, concurrency }, control);
}

/** Calibrates this host's RTP or WebSocket path, and stores the result for the runs that it fits. */
export const calibrate: Job<CalibrateOptions, CalibrateEvent, Calibration> = async (input, control) => {
  const calibration = await sweep(input, control);
  storeCalibration(calibration);
  return calibration;
};
