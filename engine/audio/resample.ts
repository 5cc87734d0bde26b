import type { SRC } from '@alexanderolsen/libsamplerate-js/dist/src.js';
import { type Audio, FULL_SCALE, fromFloats, joinSamples } from './audio.ts';

/** Each piece, in and out, stays under the library's 4 MB buffers. */
const PIECE_SAMPLES = 500_000;
/** Silence after the end, which pushes out what the filter still holds. */
const FLUSH_MS = 100;

async function newConverter(fromHz: number, toHz: number): Promise<SRC> {
  const { default: library } = await import('@alexanderolsen/libsamplerate-js');
  return library.create(1, fromHz, toHz, { converterType: library.ConverterType.SRC_SINC_MEDIUM_QUALITY });
}

function convert(converter: SRC, samples: Int16Array): Int16Array {
  const pieceSamples = Math.floor(PIECE_SAMPLES * Math.min(1, 1 / converter.ratio));
  const pieces: Int16Array[] = [];
  for (let at = 0; at < samples.length; at += pieceSamples) {
    const values = new Float32Array(samples.subarray(at, at + pieceSamples)).map((value) => value / FULL_SCALE);
    pieces.push(fromFloats(converter.full(values)));
  }
  return joinSamples(pieces);
}

/** Making a converter costs more than converting a clip does, so there is one for each pair of rates. */
const clipConverters = new Map<string, Promise<SRC>>();

/** The same sound at another rate, with no shift. It ends on the sample nearest to the input's last, so no ringing follows. */
export async function resample(audio: Audio, sampleRateHz: number): Promise<Audio> {
  if (audio.sampleRateHz === sampleRateHz || audio.samples.length === 0) return { ...audio, sampleRateHz };
  const rates = `${audio.sampleRateHz} ${sampleRateHz}`;
  const made = clipConverters.getOrInsertComputed(rates, () => newConverter(audio.sampleRateHz, sampleRateHz));
  const converter = await made;
  // Any of its setters makes it forget the clip before.
  converter.nChannels = 1;
  const flush = new Int16Array(Math.ceil((FLUSH_MS * audio.sampleRateHz) / 1000));
  const length = Math.round(((audio.samples.length - 1) * sampleRateHz) / audio.sampleRateHz) + 1;
  return { sampleRateHz, samples: convert(converter, joinSamples([audio.samples, flush])).slice(0, length) };
}
