// How long a marker takes from where one line sends it to where a line hears it.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Audio } from '../../engine/audio/audio.ts';
import type { Line } from '../../engine/lines/line.ts';
import type { RunClock } from '../../engine/run-clock.ts';
import { percentile } from '../../engine/statistics.ts';
import { afterMs, afterSamples, msBetween, NS_PER_S, type Ns, samplesIn } from '../../engine/time.ts';
import { HeardAudio } from '../responder/heard-audio.ts';
import { findMarker, markerSamples } from './marker.ts';

export const LONGEST_CROSSING_MS = 3000;
const LOOK_EVERY_MS = 150;
/** A marker is timed at this many of its samples, by the median, so that no one late packet decides. */
const TIMED_POINTS = 15;
/** What follows sidetone by less than this is the room's reflection of it. */
const REFLECTIONS_MS = 50;

/** What a line has heard of late. */
export class MarkerEar {
  #heard: HeardAudio | undefined;
  #endNs = 0 as Ns;

  /** For a line's context. */
  readonly hear = ({ samples, sampleRateHz }: Audio, atNs: Ns, firstSample?: number): void => {
    if (this.#heard?.sampleRateHz !== sampleRateHz) this.#heard = new HeardAudio(sampleRateHz);
    this.#heard.add({ samples, atNs, firstSample: firstSample ?? this.#heard.endSample });
    this.#heard.forget(this.#heard.endSample - samplesIn(2 * LONGEST_CROSSING_MS, sampleRateHz));
    this.#endNs = afterSamples(atNs, samples.length, sampleRateHz);
  };

  /** When a marker began to arrive, if it has come whole since an instant. */
  arrivalOf(number: number, sinceNs: Ns): Ns | undefined {
    const heard = this.#heard;
    if (!heard) return undefined;
    const { sampleRateHz, endSample } = heard;
    const marker = markerSamples(number, sampleRateHz);
    const sinceMs = Math.min(2 * LONGEST_CROSSING_MS, msBetween(sinceNs, this.#endNs));
    const from = endSample - samplesIn(sinceMs, sampleRateHz);
    const lag = findMarker(marker, heard.read(from, endSample));
    if (lag === undefined) return undefined;
    const startsNs = pointsIn(marker).map((point) => {
      const sample = Math.round(lag) + point;
      return afterSamples(heard.instantOf(from + sample), lag - sample, sampleRateHz);
    });
    return percentile(startsNs, 50) as Ns;
  }
}

function pointsIn({ length }: Int16Array): number[] {
  return Array.from({ length: TIMED_POINTS }, (_, point) => Math.floor((point * length) / TIMED_POINTS));
}

export interface Listening {
  readonly clock: RunClock;
  readonly signal: AbortSignal;
  /** A marker that is back this soon may be sidetone, so a second arrival is waited for. */
  readonly sidetoneWithinMs?: number;
}

/** In milliseconds, or undefined if the marker was not heard. Give each marker of a call the next number. */
export async function timeCrossing(
  from: Line,
  to: MarkerEar,
  number: number,
  { clock, signal, sidetoneWithinMs = -Infinity }: Listening,
): Promise<number | undefined> {
  const { sampleRateHz } = from;
  const marker = markerSamples(number, sampleRateHz);
  const playback = from.play(marker);
  const startsNs = await Promise.all(
    pointsIn(marker).map(
      async (point) => ((await playback.sentAt(point)) ?? Number.NaN) - (point * NS_PER_S) / sampleRateHz,
    ),
  );
  signal.throwIfAborted();
  if (startsNs.some(Number.isNaN)) return undefined;
  const sentNs = percentile(startsNs, 50) as Ns;
  const giveUpNs = afterSamples(afterMs(sentNs, LONGEST_CROSSING_MS), marker.length, sampleRateHz);
  // The two ends' clocks may be set a little apart.
  let sinceNs = afterSamples(sentNs, -marker.length, sampleRateHz);
  let crossingMs: number | undefined;
  for (let late = false; !late;) {
    late = clock.now() > giveUpNs;
    await sleep(LOOK_EVERY_MS, undefined, { signal });
    const arrivedNs = to.arrivalOf(number, sinceNs);
    if (arrivedNs === undefined) continue;
    crossingMs = msBetween(sentNs, arrivedNs);
    if (crossingMs > sidetoneWithinMs) break;
    sinceNs = afterMs(arrivedNs, REFLECTIONS_MS);
  }
  return crossingMs;
}
