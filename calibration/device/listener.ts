// The reference responder's end of a cable.
import { findDevice } from '../../engine/lines/device/devices.ts';
import { createDeviceListener } from '../../engine/lines/device/endpoints.ts';
import { checkLevels } from '../../engine/lines/device/level-check.ts';
import { blockFramesOf, QUEUED_MS } from '../../engine/lines/device/stream.ts';
import { durationMs } from '../../engine/time.ts';
import type { OpenListener } from '../responder/listeners.ts';
import type { ResponderOptions } from '../responder/options.ts';
import { characterise, storedInterfaces } from './characterise.ts';

/** One for the queue's rounding, one on the way in, one for a re-opening's shift, and one to spare. */
const HANDLING_BLOCKS = 4;

export async function openDeviceListener({ listen, device }: ResponderOptions): Promise<OpenListener> {
  // At the end of a cable it speaks at a usual level, at which a reply's first sample is over the thresholds.
  const found = await findDevice(listen, { ...device, levelDb: device.levelDb ?? 0 });
  const { setup, uncharacterised } = characterise(found, storedInterfaces(), 0);
  const { reference } = await checkLevels(setup, new AbortController().signal);
  const handling = (reference?.roundTripSamples ?? setup.round_trip_samples) + HANDLING_BLOCKS * blockFramesOf(setup);
  return {
    listener: createDeviceListener(setup),
    sampleRatesHz: [setup.sample_rate_hz],
    aheadMs: QUEUED_MS + durationMs(handling, setup.sample_rate_hz) + setup.beyond_ms,
    caveat: uncharacterised && `Each answer will come later than the log says. ${uncharacterised}`,
  };
}
