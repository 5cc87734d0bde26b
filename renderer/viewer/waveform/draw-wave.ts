import { fillBands } from './columns.ts';
import type { PlacedTrack } from './placed-track.ts';
import { lengthNs, type Span, shareOf } from './span.ts';

/** A band of a canvas, and the time that it shows. */
export interface Plot {
  readonly context: CanvasRenderingContext2D;
  readonly span: Span;
  readonly left: number;
  readonly width: number;
  readonly top: number;
  readonly height: number;
}

export const FULL_SCALE = 32768;
const LEAST_SCALE = 64;
const CLOSE_FROM_PX_A_SAMPLE = 0.5;
const DOTS_FROM_PX_A_SAMPLE = 6;

export function xOf({ span, left, width }: Plot, instantNs: number): number {
  return left + shareOf(span, instantNs) * width;
}

export function yOfSample({ top, height }: Plot, value: number, scale: number): number {
  return Math.floor(top + height / 2) + 0.5 - (value / scale) * (height / 2 - 2);
}

export function clipped({ context, left, top, width, height }: Plot, draw: () => void): void {
  context.save();
  context.beginPath();
  context.rect(left, top, width, height);
  context.clip();
  draw();
  context.restore();
}

function pixelsEach({ span, width }: Plot, track: PlacedTrack): number {
  return (width * track.sampleNs) / lengthNs(span);
}

export function showsSamples(plot: Plot, track: PlacedTrack): boolean {
  return pixelsEach(plot, track) >= CLOSE_FROM_PX_A_SAMPLE;
}

/**
 * Joins the samples in view, and one beyond each edge, with a line that breaks wherever the frames do not meet. Where
 * samples share a column of pixels it takes the first, which suits only a smooth curve.
 */
export function traceSamples(plot: Plot, track: PlacedTrack, yOf: (sample: number) => number, dots: boolean): void {
  const { context, span } = plot;
  const wider = { fromNs: span.fromNs - track.sampleNs, toNs: span.toNs + track.sampleNs };
  const [first, end] = track.framesIn(wider);
  const crowded = pixelsEach(plot, track) < 1;
  const dotted = dots && pixelsEach(plot, track) >= DOTS_FROM_PX_A_SAMPLE;
  const points = new Path2D();
  let [lastNs, lastX] = [-Infinity, -Infinity];
  context.beginPath();
  for (let frame = first; frame < end; frame++) {
    const [from, to] = track.samplesIn(frame, wider.fromNs, wider.toNs);
    for (let sample = from; sample < to; sample++) {
      const atNs = track.instantOf(frame, sample);
      const joined = Math.abs(atNs - lastNs - track.sampleNs) < 2 * track.sampleNs;
      const x = xOf(plot, atNs);
      lastNs = atNs;
      if (crowded && joined && Math.floor(x) === Math.floor(lastX)) continue;
      lastX = x;
      const y = yOf(sample);
      if (joined) context.lineTo(x, y);
      else context.moveTo(x, y);
      if (!dotted) continue;
      points.moveTo(x, y);
      points.arc(x, y, 2.2, 0, 2 * Math.PI);
    }
  }
  context.lineJoin = 'bevel';
  context.stroke();
  context.fill(points);
}

/**
 * Draws a track, and returns the sample value at the plot's top. Without `fixedScale` that is the power of two that
 * holds what is in view, since an onset is far too quiet to see at full scale.
 */
export function drawWave(plot: Plot, track: PlacedTrack, colour: string, fixedScale?: number): number {
  const { context, left } = plot;
  const { lows, highs } = track.peaks(plot.span, Math.max(1, Math.round(plot.width)));
  let peak = LEAST_SCALE;
  for (let column = 0; column < lows.length; column++) peak = Math.max(peak, highs[column], -lows[column]);
  const scale = fixedScale ?? 2 ** Math.ceil(Math.log2(peak));
  const yOf = (value: number): number => yOfSample(plot, value, scale);
  context.fillStyle = context.strokeStyle = colour;
  if (pixelsEach(plot, track) >= 1) {
    clipped(plot, () => traceSamples(plot, track, (sample) => yOf(track.audio.samples[sample]), true));
    return scale;
  }
  const [tops, bottoms] = [new Int16Array(lows.length), new Int16Array(lows.length)];
  for (let column = 0; column < lows.length; column++) {
    if (lows[column] > highs[column]) continue;
    // Reaching to the column before keeps a steep edge from falling apart into dots.
    const before = column > 0 && lows[column - 1] <= highs[column - 1] ? column - 1 : column;
    tops[column] = yOf(Math.max(highs[column], lows[before]));
    bottoms[column] = yOf(Math.min(lows[column], highs[before])) + 1;
  }
  fillBands(context, left, tops, bottoms);
  return scale;
}
