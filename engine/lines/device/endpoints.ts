// A device as the caller's and as the responder's end of a call. It carries one call at a time.
import { once } from 'node:events';
import { CallError, InputError } from '../../errors.ts';
import type { Dialer, Listener } from '../line.ts';
import { DeviceLine } from './line.ts';
import type { DeviceSetup } from './options.ts';

/** A device that was lost stays lost, since what is plugged in again may not be what was calibrated. */
export function createDeviceDialer(setup: DeviceSetup): Dialer<DeviceLine> {
  let lost: string | undefined;
  return {
    sampleRateHz: setup.sample_rate_hz,
    dial(context, signal) {
      if (lost) return Promise.reject(new CallError(lost));
      const ended: typeof context.ended = (by, reason) => {
        lost = reason;
        context.ended(by, reason);
      };
      return DeviceLine.open(setup, { ...context, ended }, 'caller', signal);
    },
    close: async () => {},
  };
}

/** A cable has no ringing, so its one call starts at once, and lasts until the device is lost. */
export function createDeviceListener(setup: DeviceSetup): Listener<DeviceLine> {
  const lost = new AbortController();
  let taken = false;
  return {
    address: `device:${setup.output}`,
    async accept(context, signal) {
      if (!taken) {
        taken = true;
        const ended: typeof context.ended = (by, reason) => {
          lost.abort(reason);
          context.ended(by, reason);
        };
        return DeviceLine.open(setup, { ...context, ended }, 'answerer', signal).catch((error: Error) => {
          throw new InputError(error.message);
        });
      }
      if (!lost.signal.aborted) await once(lost.signal, 'abort', { signal });
      throw new InputError(lost.signal.reason);
    },
    close: async () => {},
  };
}
