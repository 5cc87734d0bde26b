import type { SentPosition } from '../capture/events.ts';
import type { Playback } from '../lines/line.ts';
import { afterSamples, NS_PER_S, type Ns } from '../time.ts';

interface Sound {
  samples: Int16Array;
  /** On the mixer's own count of samples. */
  readonly first: number;
}

export interface MixerTiming {
  readonly sampleRateHz: number;
  readonly frameSamples: number;
  /** When the first frame is due. The others follow at the sample rate. */
  readonly startNs: Ns;
  /** How many frames the line sent before this mixer's first. */
  readonly framesBefore?: number;
}

/** The play queue behind a line: it places sounds on exact samples, and hands out the frames to send. */
export class Mixer {
  readonly timing: MixerTiming;
  #sounds: Sound[] = [];
  #framesMade = 0;
  /** The send stamps of frames that carry sound. */
  readonly #sentNs = new Map<number, Ns>();
  #waiting: { readonly frame: number; settle(sentNs: Ns | undefined): void }[] = [];
  readonly #sounding = new Set<number>();
  #closed = false;

  constructor(timing: MixerTiming) {
    this.timing = timing;
  }

  /** The number that the next frame will have, counted from this mixer's first. */
  get nextFrame(): number {
    return this.#framesMade;
  }

  get nextDueNs(): Ns {
    return this.#dueNs(this.#framesMade * this.timing.frameSamples);
  }

  play(samples: Int16Array, atNs?: Ns): Playback {
    const { frameSamples, sampleRateHz, framesBefore = 0 } = this.timing;
    const sound: Sound = { samples, first: this.#earliest(atNs) };
    this.#sounds.push(sound);
    const position = (sample: number): SentPosition => ({
      frame: Math.floor((sound.first + sample) / frameSamples),
      offset: (sound.first + sample) % frameSamples,
    });
    const start = position(0);
    return {
      start: { frame: framesBefore + start.frame, offset: start.offset },
      startNs: this.#dueNs(sound.first),
      sentAt: async (sample) => {
        const { frame, offset } = position(sample);
        const sentNs = sample < sound.samples.length ? await this.#whenSent(frame) : undefined;
        if (sentNs === undefined || sample >= sound.samples.length) return undefined;
        return afterSamples(sentNs, offset, sampleRateHz);
      },
      stop: (stopNs) => {
        const end = this.#earliest(stopNs);
        sound.samples = sound.samples.subarray(0, Math.max(0, end - sound.first));
        return this.#dueNs(end);
      },
    };
  }

  /** Writes the next frame into `frame`, and says whether it carries any sound. */
  fill(frame: Int16Array): boolean {
    const from = this.#framesMade * this.timing.frameSamples;
    const to = from + frame.length;
    let sounding = false;
    frame.fill(0);
    for (const { samples, first } of this.#sounds) {
      const end = Math.min(to, first + samples.length);
      for (let at = Math.max(from, first); at < end; at++) {
        frame[at - from] = Math.max(-32768, Math.min(32767, frame[at - from] + samples[at - first]));
        sounding = true;
      }
    }
    if (this.#sounds.length > 0)
      this.#sounds = this.#sounds.filter(({ samples, first }) => first + samples.length > to);
    if (sounding) this.#sounding.add(this.#framesMade);
    this.#framesMade++;
    return sounding;
  }

  /** The line calls this for each frame, with the instant at which it left, or undefined if it never did. */
  sent(frame: number, sentNs: Ns | undefined): void {
    if (this.#sounding.delete(frame) && sentNs !== undefined) this.#sentNs.set(frame, sentNs);
    if (this.#waiting.length === 0) return;
    for (const waiter of this.#waiting) if (waiter.frame === frame) waiter.settle(sentNs);
    this.#waiting = this.#waiting.filter((waiter) => waiter.frame !== frame);
  }

  close(): void {
    this.#closed = true;
    for (const { settle } of this.#waiting.splice(0)) settle(undefined);
  }

  #whenSent(frame: number): Promise<Ns | undefined> {
    const settled = this.#closed || (frame < this.#framesMade && !this.#sounding.has(frame));
    if (settled) return Promise.resolve(this.#sentNs.get(frame));
    return new Promise((settle) => this.#waiting.push({ frame, settle }));
  }

  /** The sample nearest to an instant, unless that has already been handed out. */
  #earliest(atNs: Ns | undefined): number {
    const { startNs, sampleRateHz, frameSamples } = this.timing;
    const wanted = atNs === undefined ? 0 : Math.round(((atNs - startNs) * sampleRateHz) / NS_PER_S);
    return Math.max(wanted, this.#framesMade * frameSamples);
  }

  #dueNs(sample: number): Ns {
    return afterSamples(this.timing.startNs, sample, this.timing.sampleRateHz);
  }
}
