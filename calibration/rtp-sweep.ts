// Calibrates the RTP point against the reference responder.
import { CODECS, type CodecName } from '../engine/audio/codecs.ts';
import { RTP_ENDPOINT } from '../engine/lines/rtp/line.ts';
import { createSipDialer } from '../engine/lines/sip/dialer.ts';
import { CALLER_SESSION } from '../engine/rtp/session.ts';
import { MediaLoop } from '../native/media/media-loop.ts';
import type { Calibration, Conditions } from './record.ts';
import { runSweep, type SweepControl, type SweepPlan } from './sweep.ts';

export interface RtpSweep {
  readonly codec: CodecName;
  readonly profile: string;
  readonly concurrency: number;
}

/** With three turns each, and every third answer off the grid, this gives 48 points on it and 24 off. */
const FEWEST_CALLS = 24;
const OFF_GRID_EVERY = 3;

export async function rtpConditions({ codec, profile, concurrency }: RtpSweep): Promise<Conditions> {
  const { kind, realtime } = (await MediaLoop.shared()).mode;
  return {
    reference_point: 'rtp-endpoint',
    // The two laws differ only in a table, so one calibration serves both.
    codec: codec === 'pcmu' || codec === 'pcma' ? 'G.711' : CODECS[codec].sdpName,
    profile,
    concurrency,
    loop: `${kind} loop ${realtime ? 'with' : 'without'} real-time priority`,
  };
}

export async function sweepRtp(wanted: RtpSweep, control: SweepControl): Promise<Calibration> {
  const plan: SweepPlan = {
    conditions: await rtpConditions({ ...wanted, concurrency: Math.max(FEWEST_CALLS, wanted.concurrency) }),
    against: 'the reference responder, over SIP and RTP on loopback',
    responder: { offGridEvery: OFF_GRID_EVERY, codecs: [wanted.codec] },
    endpoint: RTP_ENDPOINT,
    dialer: (target) => createSipDialer(target, [wanted.codec], CALLER_SESSION),
  };
  return runSweep(plan, control);
}
