import { setTimeout as sleep } from 'node:timers/promises';
import type { Audio } from '../audio/audio.ts';
import type { CallRecorder, Line, Playback } from '../lines/line.ts';
import type { RunClock } from '../run-clock.ts';
import { sampleAtRate } from '../stimuli/record.ts';
import { type Stimulus, samplesAt } from '../stimuli/stimulus.ts';
import { msBetween, type Ns } from '../time.ts';
import type { Ear } from './ear.ts';

/** What a call tells those who watch it. */
export type CallNews =
  | { readonly type: 'state'; readonly state: 'dialling' | 'answered' }
  | { readonly type: 'state'; readonly state: 'speaking' | 'listening'; readonly turn: number }
  | { readonly type: 'state'; readonly state: 'ended'; readonly failure?: string }
  | { readonly type: 'sound'; readonly side: 'caller' | 'agent'; readonly audio: Audio; readonly atNs: Ns }
  | { readonly type: 'turn-ended'; readonly turn: number };

/** A connected call, as a script sees it. */
export interface LiveCall<Connected extends Line = Line> {
  readonly line: Connected;
  readonly ear: Ear;
  readonly clock: RunClock;
  readonly recorder: CallRecorder;
  /** Aborts when the call is over for any reason, and with it every wait. */
  readonly signal: AbortSignal;
  tell(news: CallNews): void;
}

/** What the caller does between the answer and hanging up. A CallError from it fails the call. */
export type CallScript<Connected extends Line = Line> = (call: LiveCall<Connected>) => Promise<void>;

const LOOK_AGAIN_MS = 100;
const STALL_MS = 50;

/** Waits until a deadline that what is heard meanwhile can move, in either direction. */
export async function waitUntil({ clock, signal }: LiveCall, deadline: () => Ns): Promise<void> {
  let stalled = false;
  for (;;) {
    const fromNs = clock.now();
    const leftMs = msBetween(fromNs, deadline());
    // After a stall, the audio that came during it must be heard before silence is believed.
    if (leftMs <= 0 && !stalled) return;
    const sleepMs: number = stalled ? STALL_MS : Math.min(leftMs, LOOK_AGAIN_MS);
    await sleep(Math.ceil(sleepMs), undefined, { signal });
    stalled = msBetween(fromNs, clock.now()) > sleepMs + STALL_MS && !stalled;
  }
}

/** A stimulus on its way out. */
export interface Spoken {
  readonly playback: Playback;
  /** When its last speech sample left, or undefined if it was cut short. */
  readonly speechEnd: Promise<Ns | undefined>;
}

export async function say(call: LiveCall, stimulus: Stimulus, atNs?: Ns): Promise<Spoken> {
  const { line } = call;
  const { sampleRateHz } = line;
  const samples = await samplesAt(stimulus, sampleRateHz);
  call.signal.throwIfAborted();
  if (line.sampleRateHz !== sampleRateHz) return say(call, stimulus, atNs);
  const playback = line.play(samples, atNs);
  call.tell({ type: 'sound', side: 'caller', audio: { samples, sampleRateHz }, atNs: playback.startNs });
  const { record } = stimulus;
  const endSample = Math.min(samples.length - 1, sampleAtRate(record, record.speech_end_sample, sampleRateHz));
  return { playback, speechEnd: playback.sentAt(endSample) };
}
