import { type Audio, FULL_SCALE, fromFloats, joinSamples } from './audio.ts';

/** Each piece, in and out, stays under the library's 4 MB buffers. */
const PIECE_SAMPLES = 500_000;
/** Silence after the end, which pushes out what the filter still holds. */
const FLUSH_MS = 100;

/** Converts a stream piece by piece. Output sample n lies at the instant of input sample n·from/to, but comes out late. */
export interface Resampler {
  push(samples: Int16Array): Int16Array;
}

export async function createResampler(fromHz: number, toHz: number): Promise<Resampler> {
  if (fromHz === toHz) return { push: (samples) => samples };
  const { default: library } = await import('@alexanderolsen/libsamplerate-js');
  const converter = await library.create(1, fromHz, toHz, {
    converterType: library.ConverterType.SRC_SINC_MEDIUM_QUALITY,
  });
  const pieceSamples = Math.floor(PIECE_SAMPLES * Math.min(1, fromHz / toHz));
  return {
    push(samples) {
      const pieces: Int16Array[] = [];
      for (let at = 0; at < samples.length; at += pieceSamples) {
        const values = new Float32Array(samples.subarray(at, at + pieceSamples)).map((value) => value / FULL_SCALE);
        pieces.push(fromFloats(converter.full(values)));
      }
      return joinSamples(pieces);
    },
  };
}

/** The same sound at another rate, with no shift. It ends on the sample nearest to the input's last, so no ringing follows. */
export async function resample(audio: Audio, sampleRateHz: number): Promise<Audio> {
  if (audio.sampleRateHz === sampleRateHz || audio.samples.length === 0) return { ...audio, sampleRateHz };
  const resampler = await createResampler(audio.sampleRateHz, sampleRateHz);
  const flush = new Int16Array(Math.ceil((FLUSH_MS * audio.sampleRateHz) / 1000));
  const length = Math.round(((audio.samples.length - 1) * sampleRateHz) / audio.sampleRateHz) + 1;
  return { sampleRateHz, samples: resampler.push(joinSamples([audio.samples, flush])).slice(0, length) };
}
