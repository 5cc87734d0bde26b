import { type Audio, toSample } from '../audio/audio.ts';
import { percentile } from '../statistics.ts';
import { samplesIn } from '../time.ts';
import { Envelope } from './envelope.ts';
import { levelDbov } from './levels.ts';
import { roughFloorDbov } from './noise-floor.ts';

export const RUMBLE_CUTOFF_HZ = 150;
/** Whole cycles of both 50 and 60 Hz. */
const FLOOR_FRAME_MS = 100;
const JUDGED_MS = 3000;
/** Under this, a floor does not raise even the most sensitive threshold. */
const HARMLESS_DBOV = -62;
const WORTHWHILE_DB = 3;

/** The level of the quietest moment, leaving out the first, in which a converter may still be muted. */
export function floorDbov({ samples, sampleRateHz }: Audio): number {
  const frame = samplesIn(FLOOR_FRAME_MS, sampleRateHz);
  const count = Math.floor(samples.length / frame) - 1;
  return percentile(
    Array.from({ length: count }, (_, at) => levelDbov(samples, (at + 1) * frame, (at + 2) * frame)),
    0,
  );
}

/** Whether an input starts with hum or an offset that would raise the thresholds. Only then is it worth filtering. */
export function hasRumble({ samples, sampleRateHz }: Audio): boolean {
  const start = { sampleRateHz, samples: samples.slice(0, samplesIn(JUDGED_MS, sampleRateHz)) };
  const rawDbov = floorDbov(start);
  if (!(rawDbov > HARMLESS_DBOV)) return false;
  rumbleFilter(sampleRateHz)(start.samples);
  return rawDbov - floorDbov(start) > WORTHWHILE_DB;
}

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

/** A filtered copy of a sound that hums all through, or else the same sound. */
export function withoutRumble<Sound extends Audio>(sound: Sound): Sound {
  const whole = { from: 0, to: sound.samples.length };
  if (!hasRumble(sound) || roughFloorDbov(Envelope.of(sound), whole) <= HARMLESS_DBOV) return sound;
  const samples = sound.samples.slice();
  rumbleFilter(sound.sampleRateHz)(samples);
  return { ...sound, samples };
}
