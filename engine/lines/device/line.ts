import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { HostNs } from '../../../native/clock.ts';
import { rumbleFilter } from '../../analysis/rumble.ts';
import { Mixer } from '../../audio/mixer.ts';
import { CallError } from '../../errors.ts';
import { afterMs, afterSamples, durationMs, msBetween, type Ns, samplesIn } from '../../time.ts';
import type { Line, LineContext, Playback } from '../line.ts';
import { noReference } from './devices.ts';
import { ACCOUNT_MS, LEAD_IN_MS, Opening } from './opening.ts';
import type { DeviceSetup } from './options.ts';
import { pilotAt } from './pilot.ts';
import { DeviceRecording } from './recording.ts';
import { blockFramesOf, DeviceStream } from './stream.ts';

/** This many openings in a row that each break within a few seconds end the call. */
const MOST_BRIEF_OPENINGS = 5;
const BRIEF_MS = 5000;
/** About how long it takes to close a device and open it again. */
const REOPEN_MS = 1000;
/** Over a few seconds, two crystals part by well under this. */
const MOST_SLIP_MS = 1;

/**
 * A caller's instants follow the host's clock, since it only takes turns by them. An answerer times its reply by
 * them, so its instants count samples.
 */
export type DeviceRole = 'caller' | 'answerer';

/** An audio interface as a line. After a glitch it opens the device again, and goes on. */
export class DeviceLine implements Line {
  readonly sampleRateHz: number;
  readonly #setup: DeviceSetup;
  readonly #context: LineContext;
  readonly #role: DeviceRole;
  readonly #blockFrames: number;
  /** Its instants count output samples from the call's first. */
  readonly #mixer: Mixer;
  readonly #recording: DeviceRecording;
  readonly #filter: (samples: Int16Array) => void;
  #stream: DeviceStream | undefined;
  #opening: Opening;
  /** Where the opening starts on the call's count of samples, and when. */
  #base = 0;
  #originNs: Ns;
  #blocksLeft = 0;
  #briefOpenings = 0;
  #connecting: { resolve(): void; reject(error: Error): void } | undefined;
  #hungUp = false;

  private constructor(setup: DeviceSetup, context: LineContext, role: DeviceRole) {
    this.sampleRateHz = setup.sample_rate_hz;
    this.#setup = setup;
    this.#context = context;
    this.#role = role;
    this.#blockFrames = blockFramesOf(setup);
    this.#mixer = new Mixer({ sampleRateHz: this.sampleRateHz, frameSamples: this.#blockFrames, startNs: 0 as Ns });
    this.#recording = new DeviceRecording(context.recorder, setup);
    this.#filter = rumbleFilter(this.sampleRateHz);
    this.#opening = new Opening(setup);
    this.#originNs = context.clock.now();
  }

  /** Resolves once the device runs, and any reference signal has come back. */
  static async open(
    setup: DeviceSetup,
    context: LineContext,
    role: DeviceRole,
    signal: AbortSignal,
  ): Promise<DeviceLine> {
    signal.throwIfAborted();
    const line = new DeviceLine(setup, context, role);
    const connected = new Promise<void>((resolve, reject) => {
      line.#connecting = { resolve, reject };
    });
    line.#open();
    await Promise.race([connected, once(signal, 'abort')]);
    if (signal.aborted) {
      await line.hangUp();
      throw new CallError('The call was stopped before the audio device was ready.');
    }
    context.recorder.event({ type: 'answered', at_ns: context.clock.now() });
    return line;
  }

  /** The interface's round trip, as the reference channel or the calibration has it, and all that is known beyond it. */
  get takenOutMs(): number {
    return durationMs(this.#opening.roundTripSamples, this.sampleRateHz) + this.#setup.beyond_ms;
  }

  /** Steady means that no sample was lost, and that the sample clock kept step with the host's. */
  async watch(): Promise<() => Promise<boolean>> {
    await this.#until(() => this.#opening.ready);
    const opening = this.#opening;
    const { originNs } = opening;
    return async () => {
      const known = opening.length + samplesIn(ACCOUNT_MS, this.sampleRateHz);
      await this.#until(() => opening.glitch !== undefined || opening.length >= known);
      return !this.#hungUp && !opening.glitch && Math.abs(msBetween(originNs, opening.originNs)) < MOST_SLIP_MS;
    };
  }

  play(samples: Int16Array, atNs?: Ns): Playback {
    const gain = 10 ** (this.#setup.level_db / 20);
    const earliest = afterSamples(0 as Ns, this.#base + samplesIn(LEAD_IN_MS, this.sampleRateHz), this.sampleRateHz);
    const wanted = atNs === undefined ? earliest : (Math.max(earliest, this.#toMixer(atNs)) as Ns);
    const playback = this.#mixer.play(
      samples.map((sample) => Math.round(sample * gain)),
      wanted,
    );
    const opening = this.#opening;
    return {
      start: playback.start,
      startNs: this.#fromMixer(playback.startNs),
      sentAt: async (sample) => {
        const sentNs = await playback.sentAt(sample);
        // A caller's turn goes on, to be discarded. An answerer no longer knows the truth.
        const unknown = this.#role === 'answerer' && opening.glitch !== undefined;
        return sentNs === undefined || unknown ? undefined : this.#fromMixer(sentNs);
      },
      stop: (stopNs) => this.#fromMixer(playback.stop(stopNs === undefined ? undefined : this.#toMixer(stopNs))),
    };
  }

  async hangUp(): Promise<void> {
    this.#hungUp = true;
    this.#mixer.close();
    await this.#stream?.close();
  }

  async #until(holds: () => boolean): Promise<void> {
    while (!this.#hungUp && !holds()) await sleep(durationMs(this.#blockFrames, this.sampleRateHz));
  }

  #fromMixer(mixerNs: Ns): Ns {
    const leavesNs = afterSamples(this.#originNs, this.#opening.roundTripSamples - this.#base, this.sampleRateHz);
    return afterMs((leavesNs + mixerNs) as Ns, this.#setup.beyond_ms);
  }

  #toMixer(instant: Ns): Ns {
    return (instant - this.#fromMixer(0 as Ns)) as Ns;
  }

  #open(): void {
    this.#recording.opened(this.#base);
    this.#stream = new DeviceStream(this.#setup, {
      play: (channels, index) => this.#fill(channels, index),
      heard: (channels, atNs) => this.#hear(channels, atNs),
      fault: (reason) => {
        this.#recording.fault(reason);
        this.#opening.fault(reason);
      },
      failed: (error) => void this.#fail(error),
    });
  }

  #fill(channels: readonly Int16Array[], index: number): boolean {
    const { channel, reference_channel } = this.#setup;
    this.#mixer.fill(channels[channel - 1]);
    this.#recording.sent(channels[channel - 1]);
    if (reference_channel) channels[reference_channel - 1].set(pilotAt(index, this.#blockFrames));
    return true;
  }

  #hear(channels: readonly Int16Array[], arrivedNs: HostNs): void {
    const { channel, reference_channel } = this.#setup;
    const [opening, samples, sampleRateHz] = [this.#opening, channels[channel - 1], this.sampleRateHz];
    const reference = reference_channel ? channels[reference_channel - 1] : undefined;
    const atNs = this.#context.clock.fromHost(arrivedNs);
    const [first, wasReady] = [opening.length, opening.ready];
    this.#recording.heard(samples, reference, atNs);
    opening.hear(samples.length, reference, atNs);
    if (this.#role === 'caller' || !wasReady) this.#originNs = opening.originNs;
    // The filter would shift the waveform by which an answerer knows a question.
    if (this.#role === 'caller') this.#filter(samples);
    if (opening.glitch) return void this.#reopen(opening.glitch.reason);
    if (!opening.ready) return;
    this.#connecting?.resolve();
    this.#connecting = undefined;
    this.#context.heard(
      { samples, sampleRateHz },
      afterSamples(this.#originNs, first, sampleRateHz),
      this.#base + first,
    );
    this.#leftUpTo(this.#base + opening.length - opening.roundTripSamples);
  }

  /** Tells the mixer of the blocks that have left, up to an output sample. */
  #leftUpTo(sample: number): void {
    for (; (this.#blocksLeft + 1) * this.#blockFrames <= sample; this.#blocksLeft++) {
      this.#mixer.sent(
        this.#blocksLeft,
        afterSamples(0 as Ns, this.#blocksLeft * this.#blockFrames, this.sampleRateHz),
      );
    }
  }

  async #reopen(reason: string): Promise<void> {
    const { input } = this.#setup;
    if (this.#opening.pilot?.state === 'missing') return this.#fail(new CallError(noReference(this.#setup)));
    const lastedMs = msBetween(this.#originNs, this.#context.clock.now());
    this.#briefOpenings = lastedMs < BRIEF_MS ? this.#briefOpenings + 1 : 0;
    if (this.#briefOpenings >= MOST_BRIEF_OPENINGS) {
      return this.#fail(
        new CallError(`${input} keeps losing samples (${reason}). Raise --buffer, or close other programs.`),
      );
    }
    this.#base = this.#mixer.nextFrame * this.#blockFrames;
    this.#originNs = afterMs(this.#context.clock.now(), REOPEN_MS);
    this.#opening = new Opening(this.#setup);
    await this.#stream?.close();
    if (!this.#hungUp) this.#open();
  }

  async #fail(error: Error): Promise<void> {
    if (this.#hungUp) return;
    const connecting = this.#connecting;
    if (!connecting) this.#context.ended('failure', error.message);
    await this.hangUp();
    connecting?.reject(error);
  }
}
