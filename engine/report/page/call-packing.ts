// A call's tracks as the HTML report carries them: a header of plain data, and four runs of bytes.
import { firstIndexWhere } from '../../analysis/timeline.ts';
import type { CallTracks, Frames, Track } from '../../capture/track.ts';
import { NS_PER_MS, NS_PER_S } from '../../time.ts';
import { type ExactForm, packExact, packRough, unpackExact, unpackRough } from './sample-packing.ts';

/** `rough` audio is still exact for `EXACT_MS` around each boundary. */
export type Fidelity =
  | { readonly kind: 'exact' | 'none' }
  | { readonly kind: 'rough'; readonly sampleRateHz: number; readonly bitsPerSample: number };

export const EXACT_MS = 50;

type Stretch = [fromSample: number, toSample: number];

interface TrackHeader {
  readonly sampleRateHz: number;
  readonly sampleCount: number;
  /** Each value less the one before. The kernel's stamps are instead less their frames' stamps, or null. */
  readonly frames: Record<keyof Frames, (number | null)[]>;
  readonly stretches: readonly Stretch[];
  readonly exact: ExactForm;
  /** The rest is rough, with one sample in this many. */
  readonly factor?: number;
}

export interface PackedCall {
  readonly header: Omit<CallTracks, 'caller' | 'agent'> & Record<'caller' | 'agent', TrackHeader>;
  /** The caller's exact and rough bytes, then the agent's. */
  readonly parts: readonly Uint8Array[];
}

const NOTHING = new Uint8Array(0);

function changes(column: Int32Array | Float64Array): number[] {
  const list: number[] = [];
  for (let index = 0; index < column.length; index++)
    list.push(Math.round(column[index]) - Math.round(column[index - 1] ?? 0));
  return list;
}

function packFrames({ kernelNs, ...columns }: Frames, withKernel: boolean): TrackHeader['frames'] {
  const lags = Array.from(withKernel ? kernelNs : [], (ns, frame) => Math.round(ns - columns.stampNs[frame]));
  const entries = Object.entries(columns).map(([name, column]) => [name, changes(column)]);
  return { ...Object.fromEntries(entries), kernelNs: lags.map((lag) => (Number.isNaN(lag) ? null : lag)) };
}

function unpackFrames(packed: TrackHeader['frames']): Frames {
  function sums(name: keyof Frames): Float64Array {
    const column = Float64Array.from(packed[name] as number[]);
    for (let index = 1; index < column.length; index++) column[index] += column[index - 1];
    return column;
  }
  const stampNs = sums('stampNs');
  return {
    firstSample: Int32Array.from(sums('firstSample')),
    sampleCount: Int32Array.from(sums('sampleCount')),
    stampNs,
    kernelNs: stampNs.map((ns, frame) => ns + (packed.kernelNs[frame] ?? Number.NaN)),
    dueNs: sums('dueNs'),
    lostBefore: Int32Array.from(sums('lostBefore')),
    segment: Int32Array.from(sums('segment')),
  };
}

/** Goes frame by frame, since in a burst several samples have the same instant. */
function stretchesAround({ frames, sampleRateHz }: Track, instantsNs: readonly number[]): Stretch[] {
  const sorted = Float64Array.from(instantsNs).sort();
  const [reachNs, sampleNs] = [EXACT_MS * NS_PER_MS, NS_PER_S / sampleRateHz];
  const stretches: Stretch[] = [];
  for (const [frame, stampNs] of frames.stampNs.entries()) {
    const [first, count] = [frames.firstSample[frame], frames.sampleCount[frame]];
    const sampleAt = (ns: number): number => first + Math.max(0, Math.min(count, Math.ceil((ns - stampNs) / sampleNs)));
    let next = firstIndexWhere(sorted.length, (index) => sorted[index] + reachNs > stampNs);
    for (; sorted[next] - reachNs < stampNs + count * sampleNs; next++) {
      const [from, to] = [sampleAt(sorted[next] - reachNs), sampleAt(sorted[next] + reachNs)];
      const last = stretches.at(-1);
      if (last && last[1] >= from) last[1] = to;
      else stretches.push([from, to]);
    }
  }
  return stretches;
}

export function thinningOf(trackRateHz: number, wantedRateHz: number): number {
  return Math.max(1, Math.round(trackRateHz / wantedRateHz));
}

function packTrack(track: Track, fidelity: Fidelity, boundariesNs: readonly number[]): [TrackHeader, ...Uint8Array[]] {
  const { sampleRateHz } = track;
  const samples = fidelity.kind === 'none' ? new Int16Array(0) : track.samples;
  const rough = fidelity.kind === 'rough' ? fidelity : undefined;
  const stretches: Stretch[] = rough ? stretchesAround(track, boundariesNs) : [[0, samples.length]];
  const kept = new Int16Array(stretches.reduce((sum, [from, to]) => sum + to - from, 0));
  let at = 0;
  for (const [from, to] of stretches) {
    kept.set(samples.subarray(from, to), at);
    at += to - from;
  }
  const [exact, bytes] = packExact(kept);
  const factor = rough && thinningOf(sampleRateHz, rough.sampleRateHz);
  const frames = packFrames(track.frames, fidelity.kind === 'exact');
  return [
    { sampleRateHz, sampleCount: samples.length, frames, stretches, exact, factor },
    bytes,
    rough && factor ? packRough(samples, factor, rough.bitsPerSample) : NOTHING,
  ];
}

function unpackTrack(header: TrackHeader, exactBytes: Uint8Array, roughBytes: Uint8Array): Track {
  const { sampleRateHz, sampleCount, factor } = header;
  const samples = factor ? unpackRough(roughBytes, sampleCount, factor) : new Int16Array(sampleCount);
  const kept = unpackExact(header.exact, exactBytes);
  let at = 0;
  for (const [from, to] of header.stretches) {
    samples.set(kept.subarray(at, at + to - from), from);
    at += to - from;
  }
  return { sampleRateHz, samples, frames: unpackFrames(header.frames) };
}

export function packCall(
  call: CallTracks,
  fidelity: Fidelity,
  boundariesNs: Record<'caller' | 'agent', readonly number[]>,
): PackedCall {
  const [caller, ...callerParts] = packTrack(call.caller, fidelity, boundariesNs.caller);
  const [agent, ...agentParts] = packTrack(call.agent, fidelity, boundariesNs.agent);
  return { header: { ...call, caller, agent }, parts: [...callerParts, ...agentParts] };
}

export function unpackCall({ header, parts }: PackedCall): CallTracks {
  return {
    ...header,
    caller: unpackTrack(header.caller, parts[0], parts[1]),
    agent: unpackTrack(header.agent, parts[2], parts[3]),
  };
}
