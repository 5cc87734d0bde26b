// A client that plays what it is sent in order, in real time. The live call and the reader of its capture share it.
import { afterMs, afterSamples, durationMs, msBetween, NS_PER_S, type Ns } from '../../time.ts';

export interface Queued {
  readonly samples: Int16Array;
  /** When it plays, before any depth of buffer. */
  readonly dueNs: Ns;
  /** When it arrived or, in a burst, when the audio before it would have run out. */
  readonly ingressNs: Ns;
}

/** A stream that has run this long, and comes at its own pace, is live audio and no burst. */
const LIVE_AFTER_MS = 1000;
const LIVE_SPACING = 0.75;
const LIVE_JITTER_MS = 100;

export class PlayQueue {
  /** In the order of playing. They never overlap. */
  readonly pieces: Queued[] = [];
  readonly #sampleRateHz: number;
  readonly #depthMs: number;
  #endNs = Number.NEGATIVE_INFINITY as Ns;
  #last: { readonly arrivedNs: Ns; readonly lengthMs: number; readonly ingressEndNs: Ns } | undefined;
  #streamedMs = 0;

  /** A piece that is late by less than the buffer's depth still plays without a break. */
  constructor(sampleRateHz: number, depthMs: number) {
    this.#sampleRateHz = sampleRateHz;
    this.#depthMs = depthMs;
  }

  /** When all that is queued will have played. */
  get endNs(): Ns {
    return this.#endNs;
  }

  add(samples: Int16Array, arrivedNs: Ns): void {
    if (samples.length === 0) return;
    const dueNs = arrivedNs > afterMs(this.#endNs, this.#depthMs) ? arrivedNs : this.#endNs;
    if (msBetween(this.#endNs, arrivedNs) > LIVE_JITTER_MS) this.#streamedMs = 0;
    const ingressNs = this.#ingress(arrivedNs);
    const lengthMs = durationMs(samples.length, this.#sampleRateHz);
    this.pieces.push({ samples, dueNs, ingressNs });
    this.#endNs = afterMs(dueNs, lengthMs);
    this.#last = { arrivedNs, lengthMs, ingressEndNs: afterMs(ingressNs, lengthMs) };
    this.#streamedMs += lengthMs;
  }

  /** Drops what has not played by an instant. */
  clear(atNs: Ns): void {
    if (atNs >= this.#endNs) return;
    while ((this.pieces.at(-1)?.dueNs ?? Number.NEGATIVE_INFINITY) >= atNs) this.pieces.pop();
    const playing = this.pieces.pop();
    if (playing) {
      const samples = playing.samples.subarray(0, this.#samplesBefore(playing, atNs));
      if (samples.length > 0) this.pieces.push({ ...playing, samples });
    }
    this.#endNs = atNs;
    this.#last = undefined;
    this.#streamedMs = 0;
  }

  /** Removes, and hands over, all that has played by an instant. */
  take(untilNs: Ns): Queued[] {
    const taken: Queued[] = [];
    for (let next = this.pieces.at(0); next && next.dueNs <= untilNs; next = this.pieces.at(0)) {
      const count = this.#samplesBefore(next, untilNs);
      if (count > 0) taken.push({ ...next, samples: next.samples.subarray(0, count) });
      if (count < next.samples.length) {
        const dueNs = afterSamples(next.dueNs, count, this.#sampleRateHz);
        this.pieces[0] = { ...next, dueNs, samples: next.samples.subarray(count) };
        break;
      }
      this.pieces.shift();
    }
    return taken;
  }

  #samplesBefore({ dueNs }: Queued, instant: Ns): number {
    return Math.floor(((instant - dueNs) * this.#sampleRateHz) / NS_PER_S);
  }

  /** In a burst, leading silence takes as long as it takes to play. In a live stream, one late message delays no other. */
  #ingress(arrivedNs: Ns): Ns {
    const last = this.#last;
    if (!last) return arrivedNs;
    const live =
      this.#streamedMs >= LIVE_AFTER_MS &&
      msBetween(last.arrivedNs, arrivedNs) >= LIVE_SPACING * last.lengthMs &&
      msBetween(arrivedNs, last.ingressEndNs) < LIVE_JITTER_MS;
    return live ? arrivedNs : (Math.max(arrivedNs, last.ingressEndNs) as Ns);
  }
}
