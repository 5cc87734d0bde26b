import FFT from 'fft.js';

type Signal = Int16Array | Float32Array | Float64Array;

/** Samples on each side that the interpolation between two lags draws on. */
const SINC_REACH = 24;
const transforms = new Map<number, FFT>();

function transformOf(size: number): FFT {
  return transforms.getOrInsertComputed(size, () => new FFT(size));
}

function spectrumOf(signal: Signal, fft: FFT): Float64Array {
  const padded = new Float64Array(fft.size);
  padded.set(signal);
  const spectrum = new Float64Array(2 * fft.size);
  fft.realTransform(spectrum, padded);
  fft.completeSpectrum(spectrum);
  return spectrum;
}

/** At each of so many lags from 0, the sum of reference[n] · signal[n + lag]. */
export function correlate(reference: Signal, signal: Signal, lags = signal.length): Float64Array {
  const fft = transformOf(2 ** Math.ceil(Math.log2(Math.max(4, signal.length, reference.length + lags))));
  const known = spectrumOf(reference, fft);
  const product = spectrumOf(signal, fft);
  for (let bin = 0; bin < product.length; bin += 2) {
    const real = product[bin] * known[bin] + product[bin + 1] * known[bin + 1];
    product[bin + 1] = product[bin + 1] * known[bin] - product[bin] * known[bin + 1];
    product[bin] = real;
  }
  fft.inverseTransform(known, product);
  return new Float64Array(lags).map((_, lag) => known[2 * lag]);
}

/** The value between samples of a band-limited signal, by a Hann-windowed sinc. */
function valueBetween(values: Signal, position: number): number {
  const last = Math.min(values.length - 1, Math.floor(position + SINC_REACH));
  let sum = 0;
  for (let index = Math.max(0, Math.ceil(position - SINC_REACH)); index <= last; index++) {
    const angle = Math.PI * (position - index);
    sum += values[index] * (angle === 0 ? 1 : (Math.sin(angle) / angle) * Math.cos(angle / (2 * SINC_REACH)) ** 2);
  }
  return sum;
}

export interface Peak {
  /** To a fraction of a sample. */
  readonly lag: number;
  /** Negative where the signal is the reference upside down. */
  readonly value: number;
}

/** The largest magnitude. A parabola through three lags would be off by up to a tenth of a sample. */
export function peakOf(correlation: Float64Array): Peak {
  let lag = 0;
  for (let index = 1; index < correlation.length; index++) {
    if (Math.abs(correlation[index]) > Math.abs(correlation[lag])) lag = index;
  }
  const height = (position: number): number => Math.abs(valueBetween(correlation, position));
  for (let step = 0.5; step > 1e-4; step /= 2) {
    lag = [lag - step, lag + step].reduce((best, next) => (height(next) > height(best) ? next : best), lag);
  }
  return { lag, value: valueBetween(correlation, lag) };
}
