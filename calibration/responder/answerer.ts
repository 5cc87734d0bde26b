import { setTimeout as sleep } from 'node:timers/promises';
import type { Audio } from '../../engine/audio/audio.ts';
import type { Line, Playback } from '../../engine/lines/line.ts';
import type { RtpLine } from '../../engine/lines/rtp/line.ts';
import type { RunClock } from '../../engine/run-clock.ts';
import { afterMs, afterSamples, durationMs, msBetween, type Ns } from '../../engine/time.ts';
import type { ResponderOptions } from './options.ts';
import { QuestionFinder } from './question-finder.ts';
import type { Truth } from './truth.ts';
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
}

const GREETING_AFTER_MS = 300;
const MEDIA_PAUSE_MS = 300;
/** Time for the packet with the last speech sample to be in, where the answer began before it. */
const SETTLE_MS = 200;
const OFF_GRID_MS = { least: 2, most: 17 };

/** The responder's part in one call: it answers each question after the programmed delay, and tells the truth. */
export class Answerer {
  readonly #line: Line;
  readonly #stage: Stage;
  readonly #tell: (truth: Omit<Truth, 'call' | 'caller_port'>) => void;
  readonly #mediaPause = setTimeout(() => this.#finder?.mediaPaused(), MEDIA_PAUSE_MS);
  #noiseTimer: NodeJS.Timeout | undefined;
  #finder: QuestionFinder | undefined;
  #programme: Programme;
  #speaking: Playback | undefined;
  #turn = 0;

  constructor(line: Line, stage: Stage, tell: (truth: Omit<Truth, 'call' | 'caller_port'>) => void) {
    this.#line = line;
    this.#stage = stage;
    this.#tell = tell;
    this.#programme = stage.nextProgramme();
    const { greeting } = stage.voiceAt(line.sampleRateHz);
    if (stage.options.greeting) this.#speaking = line.play(greeting, afterMs(stage.clock.now(), GREETING_AFTER_MS));
    this.#makeNoise(stage.clock.now());
  }

  hear({ samples, sampleRateHz }: Audio, atNs: Ns, firstSample: number | undefined): void {
    if (this.#finder?.heard.sampleRateHz !== sampleRateHz) {
      this.#finder = new QuestionFinder(sampleRateHz, this.#stage.voiceAt(sampleRateHz).known, {
        graceMs: () => this.#programme.delayMs - this.#stage.aheadMs,
        began: () => this.#speaking?.stop(),
        ends: (t0) => void this.#answer(t0),
      });
    }
    this.#mediaPause.refresh();
    this.#finder.hear({ samples, atNs, firstSample: firstSample ?? this.#finder.heard.endSample });
  }

  stop(): void {
    clearTimeout(this.#mediaPause);
    clearTimeout(this.#noiseTimer);
  }

  async #answer(t0: () => Ns): Promise<void> {
    const { options, clock } = this.#stage;
    const { delayMs, offGrid } = this.#programme;
    const turn = ++this.#turn;
    this.#programme = this.#stage.nextProgramme();
    if (options.silentEvery && turn % options.silentEvery === 0) return;

    const line = this.#line;
    const { sampleRateHz } = line;
    const playback = line.play(this.#stage.voiceAt(sampleRateHz).reply, afterMs(t0(), delayMs));
    this.#speaking = playback;
    if (offGrid) {
      const { least, most } = OFF_GRID_MS;
      (line as RtpLine).session.sender.holdBack(playback.startNs, least + Math.random() * (most - least));
    }
    const leaving = playback.sentAt(0);
    await sleep(Math.max(0, msBetween(clock.now(), t0())) + SETTLE_MS);
    const t0Ns = t0();
    const sentNs = await leaving;
    if (sentNs === undefined) return;
    this.#tell({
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
