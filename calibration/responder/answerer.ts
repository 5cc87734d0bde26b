import { setTimeout as sleep } from 'node:timers/promises';
import type { Audio } from '../../engine/audio/audio.ts';
import type { Line, Playback } from '../../engine/lines/line.ts';
import type { RtpLine } from '../../engine/lines/rtp/line.ts';
import type { RunClock } from '../../engine/run-clock.ts';
import { afterMs, afterSamples, durationMs, msBetween, type Ns, samplesIn } from '../../engine/time.ts';
import type { ResponderOptions } from './options.ts';
import { QuestionFinder } from './question-finder.ts';
import { endOf, type Speech, type Stop, stopSpeech } from './stopping.ts';
import type { StopTruth, Truth } from './truth.ts';
import type { Voice } from './voice.ts';

export interface Programme {
  readonly delayMs: number;
  readonly offGrid: boolean;
}

/** What all of a responder's calls share. */
export interface Stage {
  readonly options: ResponderOptions;
  readonly clock: RunClock;
  /** How long before it is to leave a sound must be handed to the line. */
  readonly aheadMs: number;
  voiceAt(sampleRateHz: number): Voice;
  nextProgramme(): Programme;
  nextStopDelayMs(): number | 'never' | undefined;
}

/** What sets one call apart from the responder's others. */
export interface Character {
  readonly greets?: boolean;
  readonly greetingAfterMs?: number;
  readonly deaf?: boolean;
  transfer?(): Promise<void>;
}

type OfThisCall = 'call' | 'caller_port';

export interface Log {
  answered(truth: Omit<Truth, OfThisCall>): void;
  stopped(truth: Omit<StopTruth, OfThisCall>): void;
}

const GREETING_AFTER_MS = 300;
const MEDIA_PAUSE_MS = { short: 300, long: 2000 };
/** Time for the packet with the last speech sample to be in, where the answer began before it. */
const SETTLE_MS = 200;
/** After a shorter interjection than this, a stopped answer goes on. */
const BACKCHANNEL_MS = 1000;
const RESUME_AFTER_MS = 1500;
const OFF_GRID_MS = { least: 2, most: 17 };

/** When a sound's start left. A codec's delay can put that in the packet after the one that it was played in. */
async function leavingOf(line: Line, playback: Playback, offGrid: boolean): Promise<Ns | undefined> {
  const sender = (line as Partial<RtpLine>).session?.sender;
  const codecDelayMs = sender?.codecDelayMs ?? 0;
  const { least, most } = OFF_GRID_MS;
  if (offGrid) sender?.holdBack(afterMs(playback.startNs, codecDelayMs), least + Math.random() * (most - least));
  const sentNs = await playback.sentAt(samplesIn(codecDelayMs, line.sampleRateHz));
  return sentNs === undefined ? undefined : afterMs(sentNs, -codecDelayMs);
}

/** The responder's part in one call: it answers each question after the programmed delay, and tells the truth. */
export class Answerer {
  readonly #line: Line;
  readonly #stage: Stage;
  readonly #log: Log;
  readonly #character: Character;
  readonly #mediaPauses = (['short', 'long'] as const).map((pause) =>
    setTimeout(() => this.#finder?.mediaPaused(pause), MEDIA_PAUSE_MS[pause]),
  );
  #noiseTimer: NodeJS.Timeout | undefined;
  #finder: QuestionFinder | undefined;
  #programme: Programme;
  #speaking: Speech | undefined;
  /** The utterance under way, if it cut into an answer and is no question. */
  #interjection: { readonly startNs: Ns; readonly stop?: Promise<Stop | undefined> } | undefined;
  #turn = 0;

  constructor(line: Line, stage: Stage, log: Log, character: Character = {}) {
    this.#line = line;
    this.#stage = stage;
    this.#log = log;
    this.#character = character;
    this.#programme = stage.nextProgramme();
    const { greeting } = stage.voiceAt(line.sampleRateHz);
    const { greets = stage.options.greeting, greetingAfterMs = GREETING_AFTER_MS } = character;
    if (greets) this.#say(greeting, afterMs(stage.clock.now(), greetingAfterMs));
    this.#makeNoise(stage.clock.now());
  }

  hear({ samples, sampleRateHz }: Audio, atNs: Ns, firstSample: number | undefined): void {
    if (this.#character.deaf) return;
    if (this.#finder?.heard.sampleRateHz !== sampleRateHz) {
      this.#finder = new QuestionFinder(sampleRateHz, this.#stage.voiceAt(sampleRateHz).known, {
        graceMs: () => this.#programme.delayMs - this.#stage.aheadMs,
        began: (start) => this.#began(start),
        ends: (t0, known) => {
          if (this.#interjection) void this.#resume(this.#interjection, t0());
          else if (known?.asksForTransfer && this.#character.transfer) void this.#character.transfer();
          else void this.#answer(t0);
        },
      });
    }
    for (const timer of this.#mediaPauses) timer.refresh();
    this.#finder.hear({ samples, atNs, firstSample: firstSample ?? this.#finder.heard.endSample });
  }

  stop(): void {
    for (const timer of this.#mediaPauses) clearTimeout(timer);
    clearTimeout(this.#noiseTimer);
  }

  acknowledge(): void {
    this.#speaking?.playback.stop();
    this.#say(this.#stage.voiceAt(this.#line.sampleRateHz).acknowledgement);
  }

  #say(samples: Int16Array, atNs?: Ns): Playback {
    this.#speaking = { samples, playback: this.#line.play(samples, atNs) };
    return this.#speaking.playback;
  }

  #began(start: () => Ns): void {
    const [line, speech, turn, startNs] = [this.#line, this.#speaking, this.#turn, this.#stage.clock.now()];
    const cutsIn = speech && speech.playback.startNs < startNs && startNs < endOf(speech, line.sampleRateHz);
    const delayMs = cutsIn ? this.#stage.nextStopDelayMs() : undefined;
    this.#interjection = delayMs === undefined ? undefined : { startNs };
    if (delayMs === 'never') return;
    this.#speaking = undefined;
    if (!speech || delayMs === undefined) return void speech?.playback.stop();
    const stop = stopSpeech(line, speech, this.#stage.voiceAt(line.sampleRateHz).acknowledgement, start, delayMs);
    this.#interjection = { startNs, stop };
    void stop.then((made) => made?.truth).then((truth) => truth && this.#log.stopped({ turn, ...truth }));
  }

  async #resume({ startNs, stop }: { startNs: Ns; stop?: Promise<Stop | undefined> }, endNs: Ns): Promise<void> {
    const made = await stop;
    if (made && msBetween(startNs, endNs) < BACKCHANNEL_MS)
      this.#say(made.unsaid, afterMs(made.silentNs, RESUME_AFTER_MS));
  }

  async #answer(t0: () => Ns): Promise<void> {
    const { options, clock } = this.#stage;
    const { delayMs, offGrid } = this.#programme;
    const turn = ++this.#turn;
    this.#programme = this.#stage.nextProgramme();
    if (options.silentEvery && turn % options.silentEvery === 0) return;

    const line = this.#line;
    const { sampleRateHz } = line;
    const playback = this.#say(this.#stage.voiceAt(sampleRateHz).reply, afterMs(t0(), delayMs));
    const leaving = leavingOf(line, playback, offGrid);
    await sleep(Math.max(0, msBetween(clock.now(), t0())) + SETTLE_MS);
    const t0Ns = t0();
    const sentNs = await leaving;
    if (sentNs === undefined) return;
    this.#log.answered({
      turn,
      programmed_ms: delayMs,
      t0_host_ns: clock.toHost(t0Ns),
      sent_ms: msBetween(t0Ns, sentNs),
      due_ms: msBetween(t0Ns, playback.startNs),
      in_frame_offset_ms: durationMs(playback.start.offset, sampleRateHz),
      off_grid: offGrid,
    });
  }

  #makeNoise(fromNs: Ns): void {
    const { noise, sampleRateHz } = this.#stage.voiceAt(this.#line.sampleRateHz);
    if (!noise) return;
    const endNs = afterSamples(this.#line.play(noise, fromNs).startNs, noise.length, sampleRateHz);
    const againMs = msBetween(this.#stage.clock.now(), endNs) - 2 * this.#stage.aheadMs - 1000;
    this.#noiseTimer = setTimeout(() => this.#makeNoise(endNs), Math.max(0, againMs));
  }
}
