// What the jobs on audio devices take, tell and give.
import * as z from 'zod';
import { deviceOptionsSchema } from '../../engine/lines/device/options.ts';
import type { DeviceInfo } from '../../native/audio/protocol.ts';
import { callOptionsSchema } from './measure-options.ts';

export type { InterfaceCalibration } from '../../calibration/device/record.ts';
export type { EchoPath } from '../../calibration/echo/record.ts';

/** `full_name` is what the other jobs take as `name`, and a target as `device:NAME`. */
export type ListedDevice = DeviceInfo & { readonly full_name: string };

const wiring = { name: z.string().trim().min(1, 'is needed'), device: deviceOptionsSchema.prefault({}) };

export const calibrateDeviceOptionsSchema = z.object(wiring);
export type CalibrateDeviceOptions = z.input<typeof calibrateDeviceOptionsSchema>;

/** The meter runs until it is stopped. With `testSound`, it plays noise on the wired outputs. */
export const meterOptionsSchema = z.object({ ...wiring, testSound: z.boolean().default(false) });
export type MeterOptions = z.input<typeof meterOptionsSchema>;

/** Comes about 12 times a second, with an entry for each input from the first. */
export interface LevelsEvent {
  readonly type: 'levels';
  readonly inputs: readonly { readonly rmsDbov: number; readonly peakDbov: number; readonly clipping: boolean }[];
}

export type CalibrateDeviceEvent =
  LevelsEvent | { readonly type: 'opening'; readonly done: number; readonly total: number };

export const repeatsSchema = z.int().min(1).max(1000).default(5);

export const echoOptionsSchema = callOptionsSchema
  .pick({ target: true, codec: true, authorised: true, sip: true, websocket: true, device: true })
  .extend({ repeats: repeatsSchema });
export type EchoOptions = z.input<typeof echoOptionsSchema>;

/** `round_trip_ms` is null for a marker that did not come back. */
export interface EchoEvent {
  readonly type: 'echo';
  readonly repeat: number;
  readonly round_trip_ms: number | null;
}
