import { clipped, xOf } from '../waveform/draw-wave.ts';
import { holds, type Span } from '../waveform/span.ts';
import { box, type Lane, line, tag, tagWidth, upright } from './pen.ts';
import type { Bracket, Marker } from './scene.ts';
import { spread } from './spread.ts';

const LABEL_GAP_PX = 3;

/** Labels go in `lane`, each with a leader to its line, which runs down to `bottom`. */
export function drawMarkers(lane: Lane, markers: readonly Marker[], bottom: number): void {
  const shown = markers
    .filter(({ atNs }) => holds(lane.span, atNs))
    .map((marker) => ({
      ...marker,
      centre: xOf(lane, marker.atNs),
      size: tagWidth(lane, marker.label) + LABEL_GAP_PX,
    }));
  const lineTop = lane.top + lane.height;
  for (const { centre, colour, major } of shown.toReversed()) {
    upright(lane, centre, lineTop, bottom, colour, major ? [] : [3, 3]);
  }
  let room = lane.width;
  const labelled = shown
    .filter(({ size }) => {
      room -= size;
      return room >= 0;
    })
    .sort((a, b) => a.centre - b.centre);
  for (const [index, start] of spread(labelled, lane.left, lane.left + lane.width).entries()) {
    const { label, colour, major, centre, size } = labelled[index];
    const foot = Math.max(start + 6, Math.min(centre, start + size - 9));
    line(
      lane,
      [
        [foot, lane.top + 19],
        [centre, lineTop],
      ],
      colour,
    );
    tag(lane, label, start, lane.top + 11, colour, major);
  }
}

/** Clamped just past the lane's edges, since a canvas loses precision far outside itself. */
function edgesOf(lane: Lane, { fromNs, toNs }: Span): number[] {
  const clamp = (x: number): number => Math.max(lane.left - 9, Math.min(x, lane.left + lane.width + 9));
  return [clamp(xOf(lane, Math.min(fromNs, toNs))), clamp(xOf(lane, Math.max(fromNs, toNs)))];
}

export function drawBracket(lane: Lane, bracket: Bracket, y: number): void {
  const [from, to] = edgesOf(lane, bracket);
  const right = lane.left + lane.width;
  if (to < lane.left || from > right) return;
  const width = tagWidth(lane, bracket.text);
  const beside = to + 4 + width < right ? to + 4 : from - 4 - width;
  clipped(lane, () => {
    line(
      lane,
      [
        [from, y],
        [to, y],
      ],
      bracket.colour,
    );
    for (const [x, inward] of to - from > 14
      ? [
          [from, 5],
          [to, -5],
        ]
      : []) {
      line(
        lane,
        [
          [x + inward, y - 3],
          [x, y],
          [x + inward, y + 3],
        ],
        bracket.colour,
      );
    }
    tag(lane, bracket.text, to - from > width + 32 ? (from + to - width) / 2 : beside, y, bracket.colour);
  });
}

export function shade(lane: Lane, span: Span, colour: 'selected' | 'sunken'): void {
  const [from, to] = edgesOf(lane, span);
  clipped(lane, () => box(lane, from, lane.top, Math.max(2, to - from), lane.height, colour));
}
