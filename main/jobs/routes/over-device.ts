import { characterise, errorThroughLoop, storedInterfaces } from '../../../calibration/device/characterise.ts';
import { RUMBLE_CUTOFF_HZ } from '../../../engine/analysis/rumble.ts';
import { InputError } from '../../../engine/errors.ts';
import { findDevice } from '../../../engine/lines/device/devices.ts';
import { createDeviceDialer } from '../../../engine/lines/device/endpoints.ts';
import { checkLevels, type LevelCheck } from '../../../engine/lines/device/level-check.ts';
import { tidy } from '../../../engine/statistics.ts';
import type { CallOptions } from '../measure-options.ts';
import type { Route } from './route.ts';

const INSIDE = `The device under test lies inside the interval. An input that hums is high-passed at ${RUMBLE_CUTOFF_HZ} Hz.`;

function refuseNetworkOptions({ concurrency, calls, codec, profiles }: CallOptions): void {
  const flag =
    (Math.min(concurrency, calls) > 1 && '--concurrency') ||
    (codec && '--codec') ||
    (profiles.some((profile) => profile !== 'clean') && '--profile');
  if (flag)
    throw new InputError(`An audio device carries one call of plain sound, with no network. Leave ${flag} out.`);
}

export async function deviceRoute(options: CallOptions): Promise<Route> {
  refuseNetworkOptions(options);
  const device = await findDevice(options.target, options.device);
  const calibrations = options.calibrate ? storedInterfaces() : [];
  const { setup, stored } = characterise(device, calibrations, 0);
  const pointFor = (longestCallS: number): Route['point'] => {
    const { notes, uncharacterised, uncertaintyMs } = characterise(device, calibrations, longestCallS);
    const uncertainty_ms = uncertaintyMs > 0 ? tidy(uncertaintyMs) : undefined;
    return { reference_point: 'endpoint-audio', notes: `${notes} ${INSIDE}`, uncharacterised, uncertainty_ms };
  };
  let levels: LevelCheck | undefined;
  return {
    target: `device:${setup.output}`,
    hosts: [],
    line: setup,
    point: pointFor(0),
    async check({ signal, progress }, longestCallS) {
      levels = await checkLevels(setup, signal);
      progress({ type: 'remark', text: levels.remarks.join(' ') });
      return pointFor(longestCallS);
    },
    async calibrations() {
      const error = levels?.reference
        ? errorThroughLoop(setup, levels.reference.spreadSamples, Date.now())
        : stored && errorThroughLoop(setup, stored.repeat_spread_samples, stored.measured_unix_ms);
      return error ? [{ ...error, profile: 'clean' }] : [];
    },
    open: async () => createDeviceDialer(setup),
  };
}
