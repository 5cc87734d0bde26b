// Samples as bytes that an entropy coder does well on: exactly, or roughly at a chosen number of bits a sample.

const PALETTE_SIZE = 256;
const OFFSET = 32768;

export interface ExactForm {
  readonly count: number;
  /** The values, where there are few enough for a byte each, as in G.711. */
  readonly palette?: readonly number[];
}

function paletteOf(samples: Int16Array): number[] | undefined {
  const seen = new Uint8Array(2 * OFFSET);
  const palette: number[] = [];
  for (let index = 0; index < samples.length && palette.length <= PALETTE_SIZE; index++) {
    if (seen[samples[index] + OFFSET]) continue;
    seen[samples[index] + OFFSET] = 1;
    palette.push(samples[index]);
  }
  return palette.length <= PALETTE_SIZE ? palette : undefined;
}

/** Without a palette: the differences, folded to be positive, with all low bytes before all high ones. */
export function packExact(samples: Int16Array): [ExactForm, Uint8Array] {
  const count = samples.length;
  const palette = paletteOf(samples);
  const bytes = new Uint8Array(palette ? count : 2 * count);
  if (palette) {
    const codes = new Uint8Array(2 * OFFSET);
    for (const [code, value] of palette.entries()) codes[value + OFFSET] = code;
    for (let index = 0; index < count; index++) bytes[index] = codes[samples[index] + OFFSET];
    return [{ count, palette }, bytes];
  }
  for (let index = 0, last = 0; index < count; last = samples[index++]) {
    const change = ((samples[index] - last) << 16) >> 16;
    const folded = (change << 1) ^ (change >> 15);
    bytes[index] = folded;
    bytes[count + index] = folded >> 8;
  }
  return [{ count }, bytes];
}

export function unpackExact({ count, palette }: ExactForm, bytes: Uint8Array): Int16Array {
  const samples = new Int16Array(count);
  for (let index = 0, last = 0; index < count; last = samples[index++]) {
    if (palette) samples[index] = palette[bytes[index]];
    else samples[index] = last + (((bytes[index] | (bytes[count + index] << 8)) >> 1) ^ -(bytes[index] & 1));
  }
  return samples;
}

const BLOCK = 80;
/** How much of a sample predicts the next. */
const LEAK = 0.875;
const STEPS_PER_OCTAVE = 8;
/** A Gaussian signal, quantised in steps of its RMS times this over 2^n, holds n bits a sample. */
const ROOT_2_PI_E = 4.13;

const stepOf = (code: number): number => 2 ** (code / STEPS_PER_OCTAVE - 1);

function thinned(samples: Int16Array, factor: number): Int16Array {
  if (factor === 1) return samples;
  const thin = new Int16Array(Math.floor(samples.length / factor));
  for (let index = 0, from = 0; index < thin.length; index++) {
    let sum = 0;
    for (const end = from + factor; from < end; from++) sum += samples[from];
    thin[index] = sum / factor;
  }
  return thin;
}

/** One in `factor` samples, as differences whose step follows each block's level. A silent block is one zero byte. */
export function packRough(samples: Int16Array, factor: number, bitsPerSample: number): Uint8Array {
  const thin = thinned(samples, factor);
  const blocks = Math.ceil(thin.length / BLOCK);
  const bytes = new Int8Array(blocks + thin.length);
  let written = blocks;
  for (let block = 0, last = 0; block < blocks; block++) {
    const [from, to] = [block * BLOCK, Math.min(thin.length, (block + 1) * BLOCK)];
    let energy = 0;
    for (let index = from, before = last; index < to; before = thin[index++])
      energy += (thin[index] - LEAK * before) ** 2;
    if (energy < BLOCK / 4) {
      last = 0;
      continue;
    }
    const wanted = (Math.sqrt(energy / BLOCK) * ROOT_2_PI_E) / 2 ** bitsPerSample;
    bytes[block] = Math.max(1, Math.min(127, Math.round(STEPS_PER_OCTAVE * (Math.log2(wanted) + 1))));
    const step = stepOf(bytes[block]);
    const perStep = 1 / step;
    // Counted in steps and rounded by truncation, since each sample has to wait for the one before.
    let steps = last * perStep;
    for (let index = from; index < to; index++) {
      steps *= LEAK;
      let code = ((thin[index] * perStep + 127.5 - steps) | 0) - 127;
      if (code > 127) code = 127;
      else if (code < -127) code = -127;
      bytes[written++] = code;
      steps += code;
    }
    last = steps * step;
  }
  return new Uint8Array(bytes.buffer, 0, written);
}

export function unpackRough(packed: Uint8Array, count: number, factor: number): Int16Array {
  const bytes = new Int8Array(packed.buffer, packed.byteOffset, packed.length);
  const samples = new Int16Array(count);
  const thinCount = Math.floor(count / factor);
  const blocks = Math.ceil(thinCount / BLOCK);
  for (let block = 0, last = 0, read = blocks; block < blocks; block++) {
    if (bytes[block] === 0) {
      last = 0;
      continue;
    }
    const step = stepOf(bytes[block]);
    for (let index = block * BLOCK, to = Math.min(thinCount, index + BLOCK); index < to; index++) {
      const next = LEAK * last + bytes[read++] * step;
      for (let part = 1; part <= factor; part++) {
        samples[index * factor + part - 1] = Math.max(
          -OFFSET,
          Math.min(OFFSET - 1, last + ((next - last) * part) / factor),
        );
      }
      last = next;
    }
  }
  return samples;
}
