import { toSample } from '../../audio/audio.ts';

export const RUMBLE_CUTOFF_HZ = 150;

/**
 * Takes a converter's offset and most of the mains hum out of a stream, in place: a second-order Butterworth
 * high-pass. It looks only backwards and lets a sound's first sample through, so no onset moves earlier or later.
 */
export function rumbleFilter(sampleRateHz: number): (samples: Int16Array) => void {
  const k = Math.tan((Math.PI * RUMBLE_CUTOFF_HZ) / sampleRateHz);
  const gain = 1 / (1 + Math.SQRT2 * k + k * k);
  const feedback = [2 * (k * k - 1) * gain, (1 - Math.SQRT2 * k + k * k) * gain];
  const state = new Float64Array(2);
  return (samples) => {
    let [first, second] = state;
    for (let index = 0; index < samples.length; index++) {
      const input = gain * samples[index];
      const output = input + first;
      first = second - 2 * input - feedback[0] * output;
      // The offset keeps a decay from reaching the denormal numbers, which are slow.
      second = input - feedback[1] * output + 1e-20;
      samples[index] = toSample(output);
    }
    state.set([first, second]);
  };
}
