import { constants, deflateRawSync } from 'node:zlib';
import type { CallTracks, Track } from '../../capture/track.ts';
import type { Measurement } from '../schema.ts';
import { boundariesOf } from './boundaries.ts';
import { type Fidelity, packCall, thinningOf } from './call-packing.ts';
import { PART_SEPARATOR } from './page-data.ts';

/** Of base64. With the script and the report, a hundred turns stay under 10 MB. */
const BUDGET_PER_TURN = 88_000;
const LEAST_TURNS_BUDGETED = 100;
const BITS_PER_CHARACTER = 6;
/** Under what exact speech comes to. Where even that would not fit, it is not tried. */
const LEAST_EXACT_BITS = 5.5;
/** What stamps and exact stretches usually leave for the rough audio. */
const ROUGH_SHARE = 0.8;
const ROUGH_BITS = { least: 1.5, most: 5 };
const PROBE_STRIDE = 37;

export interface CallWithTurns {
  readonly tracks: CallTracks;
  readonly turns: readonly Measurement[];
  /** Other instants that the viewer marks. */
  readonly markedNs?: readonly number[];
}

export interface EmbeddedCalls {
  readonly audio: Fidelity['kind'];
  /** One for each call, in order. */
  readonly texts: readonly string[];
}

function embed(calls: readonly CallWithTurns[], fidelity: Fidelity): EmbeddedCalls {
  const texts = calls.map(({ tracks, turns, markedNs = [] }) => {
    const boundaries = turns.map(boundariesOf);
    const { header, parts } = packCall(tracks, fidelity, {
      caller: boundaries.flatMap(({ t0 }) => t0 ?? []).concat(markedNs),
      agent: boundaries
        .flatMap(({ t0: _, playout: __, ...rest }) => Object.values(rest).flatMap((ns) => ns ?? []))
        .concat(markedNs),
    });
    // Sound has no repeats worth looking for, and this strategy does not look.
    const sound = parts.map((part) => deflateRawSync(part, { strategy: constants.Z_RLE }));
    const deflated = [deflateRawSync(JSON.stringify(header), { level: 4 }), ...sound];
    return deflated.map((bytes) => bytes.toString('base64')).join(PART_SEPARATOR);
  });
  return { audio: fidelity.kind, texts };
}

/** About how many samples are not in digital silence, which costs nothing. */
function soundingSamples({ samples }: Track): number {
  let count = 0;
  for (let index = 2; index < samples.length; index += PROBE_STRIDE) {
    if (samples[index] !== samples[index - 1] || samples[index] !== samples[index - 2]) count += PROBE_STRIDE;
  }
  return count;
}

const sizeOf = ({ texts }: EmbeddedCalls): number => texts.reduce((sum, { length }) => sum + length, 0);

/** The calls' tracks as text, with the best audio that fits the page's size. */
export function embedCalls(calls: readonly CallWithTurns[], withAudio: boolean): EmbeddedCalls {
  if (!withAudio) return embed(calls, { kind: 'none' });
  const budget = BUDGET_PER_TURN * Math.max(LEAST_TURNS_BUDGETED, calls.flatMap(({ turns }) => turns).length);
  const sounding = calls
    .flatMap(({ tracks }) => [tracks.caller, tracks.agent])
    .map((track) => [soundingSamples(track), track.sampleRateHz]);
  const bitsAt = (characters: number, rateHz: number): number =>
    (characters * BITS_PER_CHARACTER) /
    sounding.reduce((sum, [count, own]) => sum + count / thinningOf(own, rateHz), 0);
  const rough = (characters: number): EmbeddedCalls => {
    const sampleRateHz = [8000, 4000].find((rateHz) => bitsAt(characters, rateHz) >= ROUGH_BITS.least) ?? 2700;
    const bitsPerSample = Math.max(ROUGH_BITS.least, Math.min(ROUGH_BITS.most, bitsAt(characters, sampleRateHz)));
    return embed(calls, { kind: 'rough', sampleRateHz, bitsPerSample });
  };

  if (bitsAt(budget, Infinity) >= LEAST_EXACT_BITS) {
    const exact = embed(calls, { kind: 'exact' });
    if (sizeOf(exact) <= budget) return exact;
  }
  let characters = budget * ROUGH_SHARE;
  let embedded = rough(characters);
  for (let retries = 0; retries < 3 && sizeOf(embedded) > budget; retries++) {
    characters -= sizeOf(embedded) - 0.94 * budget;
    embedded = rough(characters);
  }
  return embedded;
}
