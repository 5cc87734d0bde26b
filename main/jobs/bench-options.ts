// What the phone bench takes, tells and gives.
import * as z from 'zod';
import type { BenchRecord, PhoneSettings, Repeat } from '../../calibration/bench/record.ts';
import { sipOptionsSchema } from '../../engine/lines/sip/options.ts';
import type { Report } from '../../engine/report/schema.ts';
import type { RunEvent } from './call-events.ts';
import { calibrateDeviceOptionsSchema, repeatsSchema } from './device-options.ts';
import { callOptionsSchema } from './measure-options.ts';

export const benchOptionsSchema = calibrateDeviceOptionsSchema.extend({
  /** Where the phone registers and calls. Another machine reaches it only at this machine's own address. */
  listen: z.string().trim().default('sip:127.0.0.1:5060'),
  /** Ring the phone once it has registered, in place of waiting for its call. */
  callPhone: z.boolean().default(false),
  /** Without it, the phone may choose any. */
  codec: callOptionsSchema.shape.codec,
  repeats: repeatsSchema,
  /** Turns of the conversation that follows. With none, there is no conversation. */
  turns: z.int().min(0).max(1000).default(3),
  /** A new folder for bench.json and the two runs. Without it, the runs go to the library. */
  out: z.string().optional(),
  sip: sipOptionsSchema
    .pick({ user: true, certificateFile: true, srtp: true, ptimeMs: true, rtpPorts: true })
    .default({}),
});
export type BenchOptions = z.input<typeof benchOptionsSchema>;
export type CheckedBenchOptions = z.output<typeof benchOptionsSchema>;

export type BenchEvent =
  | { readonly type: 'remark'; readonly text: string }
  | ({ readonly type: 'waiting' } & PhoneSettings)
  | { readonly type: 'registered'; readonly phone: string }
  | { readonly type: 'connected'; readonly codec: string }
  | ({ readonly type: 'repeat' } & Pick<BenchRecord, 'bound'> & Repeat)
  | { readonly type: 'conversation'; readonly event: RunEvent };

export interface PointRun {
  readonly folder: string;
  readonly report: Report;
}

export interface BenchResult {
  readonly record: BenchRecord;
  /** One conversation at two reference points. Their reports are never pooled. */
  readonly audio?: PointRun;
  readonly rtp?: PointRun;
  /** Why it was cut short, if it was. */
  readonly fault?: string;
}
