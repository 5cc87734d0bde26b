// A sound that can be found again at the far end of a path. It is a sweep through the telephone band, since a codec
// keeps that where it would replace noise with noise of its own, and a noise suppressor lets it pass.
import { correlate, peakOf } from '../../engine/audio/correlate.ts';
import { likeness } from '../../engine/lines/device/pilot.ts';
import { samplesIn } from '../../engine/time.ts';

const BAND_HZ = { low: 400, high: 3000 };
const PEAK = 8000;
const FADE_MS = 10;
/** Up and down at three speeds, so that a late or second echo of one is not taken for the next. */
const DURATIONS_MS = [300, 380, 240];
/** Unlike markers match to under 0.15. */
const LEAST_LIKENESS = 0.4;

/** The same sound at any rate. */
export function markerSamples(number: number, sampleRateHz: number): Int16Array {
  const length = samplesIn(DURATIONS_MS[number % DURATIONS_MS.length], sampleRateHz);
  const [fromHz, toHz] = number % 2 === 0 ? [BAND_HZ.low, BAND_HZ.high] : [BAND_HZ.high, BAND_HZ.low];
  const fade = samplesIn(FADE_MS, sampleRateHz);
  return Int16Array.from({ length }, (_, at) => {
    const cycles = (at / sampleRateHz) * (fromHz + ((toHz - fromHz) * at) / (2 * length));
    return Math.round(PEAK * Math.min(1, at / fade, (length - at) / fade) * Math.sin(2 * Math.PI * cycles));
  });
}

/** Where a marker starts, to a fraction of a sample, if all of it is there. */
export function findMarker(marker: Int16Array, heard: Int16Array): number | undefined {
  if (heard.length < marker.length) return undefined;
  const { lag } = peakOf(correlate(marker, heard));
  const at = Math.max(0, Math.round(lag));
  const whole = at + marker.length <= heard.length;
  return whole && likeness(marker, heard.subarray(at)) >= LEAST_LIKENESS ? lag : undefined;
}
