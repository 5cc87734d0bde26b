// What the jobs on audio devices take, tell and give.
import { z } from 'zod';
import { deviceOptionsSchema } from '../../engine/lines/device/options.ts';
import { sipOptionsSchema } from '../../engine/lines/sip/options.ts';
import type { DeviceInfo } from '../../native/audio/protocol.ts';
import type { RunEvent } from './call-events.ts';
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

const repeats = z.int().min(1).max(1000).default(5);

export const echoOptionsSchema = callOptionsSchema
  .pick({ target: true, codec: true, authorised: true, sip: true, websocket: true, device: true })
  .extend({ repeats });
export type EchoOptions = z.input<typeof echoOptionsSchema>;

/** `round_trip_ms` is null for a marker that did not come back. */
export interface EchoEvent {
  readonly type: 'echo';
  readonly repeat: number;
  readonly round_trip_ms: number | null;
}

export const benchOptionsSchema = z.object({
  ...wiring,
  /** Where the phone registers and calls. Another machine reaches it only at this machine's own address. */
  listen: z.string().default('sip:127.0.0.1:5060'),
  /** Ring the phone once it has registered, in place of waiting for its call. */
  callPhone: z.boolean().default(false),
  codec: callOptionsSchema.shape.codec,
  repeats,
  /** Turns of the conversation that follows. With none, there is no conversation. */
  turns: z.int().min(0).max(1000).default(3),
  out: z.string().optional(),
  sip: sipOptionsSchema.default({}),
});
export type BenchOptions = z.input<typeof benchOptionsSchema>;

/** A loopback cannot say how the interface's delay divides between in and out, so each direction is an interval. */
export interface Interval {
  readonly low_ms: number;
  readonly high_ms: number;
}

export interface PhoneDelays {
  /** From audio in to RTP out. */
  readonly send: Interval;
  /** From RTP in to audio out. */
  readonly receive: Interval;
  /** Their sum, in which the interface's delay cancels. */
  readonly total_ms: number;
}

export type BenchEvent =
  /** What to type into the phone. */
  | {
      readonly type: 'waiting';
      readonly server: string;
      readonly port: number;
      readonly transport: string;
      readonly dial: string;
    }
  | { readonly type: 'registered'; readonly contact: string }
  | { readonly type: 'connected'; readonly codec: string }
  /** `delays` is null where a marker was not heard. */
  | { readonly type: 'repeat'; readonly repeat: number; readonly delays: PhoneDelays | null }
  | { readonly type: 'conversation'; readonly event: RunEvent };

export interface BenchResult extends PhoneDelays {
  readonly codec: string;
  readonly interface_round_trip_ms: number;
  /** The range of the total over the repeats. The figures above are medians. */
  readonly spread_ms: number;
  readonly repeats: readonly (PhoneDelays | null)[];
  /** One conversation at two reference points: a run folder and a capture. Their reports are never pooled. */
  readonly conversation?: { readonly audio_run: string; readonly rtp_capture: string };
}
