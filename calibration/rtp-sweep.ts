// Calibrates the RTP point: real calls to the reference responder, through the same capture and analysis as any run.
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { STANDARD_SETTINGS } from '../engine/analysis/settings.ts';
import { CODECS, type CodecName } from '../engine/audio/codecs.ts';
import { beginRun, placeCalls } from '../engine/conversation/run.ts';
import { conversation, type Manners } from '../engine/conversation/turns.ts';
import { CallError } from '../engine/errors.ts';
import { RTP_ENDPOINT } from '../engine/lines/rtp/line.ts';
import { createSipDialer } from '../engine/lines/sip/dialer.ts';
import { CALLER_SESSION } from '../engine/rtp/session.ts';
import { builtIn } from '../engine/stimuli/built-in.ts';
import { homeFolder } from '../native/home.ts';
import { MediaLoop } from '../native/media/media-loop.ts';
import { sweepDelaysMs } from './delays.ts';
import type { Calibration, Conditions } from './record.ts';
import { residualsOf } from './residuals.ts';
import { startResponder } from './responder/start.ts';
import { summarise } from './summary.ts';

export interface RtpSweep {
  readonly codec: CodecName;
  readonly profile: string;
  readonly concurrency: number;
}

export interface SweepControl {
  readonly signal: AbortSignal;
  /** Called as each turn ends. */
  progress(done: number, total: number): void;
}

/** With three turns each, and every third answer off the grid, this gives 48 points on it and 24 off. */
const FEWEST_CALLS = 24;
const TURNS = 3;
const OFF_GRID_EVERY = 3;
const CALLS_PER_S = 200;
const MAX_CALL_S = 30;
const DEPTH_MS = STANDARD_SETTINGS.playout_target_ms;
/** The responder does not greet or pause. The first wait lets the playout anchor see its 25 packets. */
const MANNERS: Manners = { greetingWaitMs: 100, quietMs: 150, patienceMs: 0, timeoutMs: 2500 };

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

async function callResponder(folder: string, target: string, sweep: RtpSweep, control: SweepControl): Promise<void> {
  const { codec, profile, concurrency } = sweep;
  const [probe] = builtIn('probe');
  const settings = {
    calls: concurrency,
    turns: TURNS,
    concurrency,
    profiles: [profile],
    patience_ms: MANNERS.patienceMs,
    timeout_ms: MANNERS.timeoutMs,
    max_call_s: MAX_CALL_S,
    playout_target_ms: DEPTH_MS,
  };
  const description = { target, subject: { sut_identifier: 'reference' }, settings, calibrations: [] };
  const run = beginRun(folder, { kind: 'measure', ...description, ...RTP_ENDPOINT }, [probe]);
  const plan = conversation(Array(TURNS).fill(probe), MANNERS, { profile, maxCallS: MAX_CALL_S });
  const dialer = createSipDialer(target, [codec], CALLER_SESSION);
  let done = 0;
  const error = await placeCalls(run, dialer, Array(concurrency).fill(plan), {
    callsPerS: CALLS_PER_S,
    signal: control.signal,
    tell: (_call, news) => news.type === 'turn-ended' && control.progress(++done, concurrency * TURNS),
  }).finally(() => dialer.close());
  if (error) throw error;
  if (control.signal.aborted) throw new CallError('The calibration was stopped before it had finished.');
}

export async function sweepRtp(wanted: RtpSweep, control: SweepControl): Promise<Calibration> {
  const sweep = { ...wanted, concurrency: Math.max(FEWEST_CALLS, wanted.concurrency) };
  const delaysMs = sweepDelaysMs(sweep.concurrency * TURNS);
  const [conditions, responder] = await Promise.all([
    rtpConditions(sweep),
    startResponder({ delaysMs, answer: 'short-answer', offGridEvery: OFF_GRID_EVERY, codecs: [sweep.codec] }),
  ]);
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(homeFolder('calibrations'), 'sweep-'));
    await callResponder(folder, responder.address, sweep, control);
    const result = await residualsOf(folder, responder.truths);
    return summarise(conditions, 'the reference responder, over SIP and RTP on loopback', result);
  } finally {
    await responder.stop();
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}
