import type { Colour } from '../../components/palette.ts';
import { clipped, xOf } from '../waveform/draw-wave.ts';
import { holds, type Span } from '../waveform/span.ts';
import { box, type Lane, line, tag, tagWidth, upright, write } from './pen.ts';
import type { Bracket, Marker, Wait } from './scene.ts';
import { spread } from './spread.ts';

const LABEL_GAP_PX = 3;
/** Under this, no text is worth measuring. */
const LEAST_ROOM_PX = 40;
const BRACKET_TEXT_PX = 130;

/** Labels go in `lane`, each with a leader to its line, which runs down to `bottom`. */
export function drawMarkers(lane: Lane, markers: readonly Marker[], bottom: number): void {
  const shown = markers
    .filter(({ atNs }) => holds(lane.span, atNs))
    .map((marker) => ({
      ...marker,
      centre: xOf(lane, marker.atNs),
      size: tagWidth(lane, marker.label) + LABEL_GAP_PX,
      weight: marker.major ? 1000 : 1,
    }));
  const lineTop = lane.top + lane.height;
  for (const { centre, colour, major } of shown.toReversed()) {
    upright(lane, centre, lineTop, bottom, colour, !major);
  }
  // Lines that fall on a major one have their labels after it, and so do not push it from its place.
  const orderOf = ({ centre, major }: (typeof shown)[number]): number =>
    Math.max(
      centre,
      ...shown.filter((other) => !major && other.major && other.centre - centre < 3).map((other) => other.centre),
    );
  let room = lane.width;
  const labelled = shown
    .filter(({ size }) => {
      room -= size;
      return room >= 0;
    })
    .sort((a, b) => orderOf(a) - orderOf(b));
  for (const [index, start] of spread(labelled, lane.left, lane.left + lane.width).entries()) {
    const { label, colour, major, centre, size } = labelled[index];
    const foot = Math.max(start + 6, Math.min(centre, start + size - 9));
    line(lane, colour, [foot, lane.top + 19], [centre, lineTop]);
    tag(lane, label, start, lane.top + 11, colour, major);
  }
}

/** Clamped just past the lane's edges, since a canvas loses precision far outside itself. */
function edgeAt(lane: Lane, atNs: number): number {
  return Math.max(lane.left - 9, Math.min(xOf(lane, atNs), lane.left + lane.width + 9));
}

function edgesOf(lane: Lane, { fromNs, toNs }: Span): number[] {
  return [edgeAt(lane, Math.min(fromNs, toNs)), edgeAt(lane, Math.max(fromNs, toNs))];
}

function drawArrow(lane: Lane, from: number, to: number, y: number, colour: Colour): void {
  line(lane, colour, [from, y], [to, y]);
  if (to - from < 14) return;
  line(lane, colour, [from + 5, y - 3], [from, y], [from + 5, y + 3]);
  line(lane, colour, [to - 5, y - 3], [to, y], [to - 5, y + 3]);
}

export function drawBracket(lane: Lane, bracket: Bracket, y: number): void {
  const [from, to] = edgesOf(lane, bracket);
  const right = lane.left + lane.width;
  if (to < lane.left || from > right) return;
  const width = tagWidth(lane, bracket.text);
  const beside = to + 4 + width < right ? to + 4 : from - 4 - width;
  const x = to - from > width + 32 ? (from + to - width) / 2 : beside;
  clipped(lane, () => {
    drawArrow(lane, from, to, y, bracket.colour);
    tag(lane, bracket.text, x, y, bracket.colour);
  });
}

/** The call's other figures, each with its text if that fits before the next. */
export function drawWaits(lane: Lane, waits: readonly Wait[]): void {
  const y = lane.top + lane.height / 2;
  const right = lane.left + lane.width;
  const shown = waits.find(({ open }) => !open);
  const shownX = shown ? edgesOf(lane, shown)[1] : -Infinity;
  const texts: { text: string; x: number }[] = [];
  clipped(lane, () => {
    lane.context.fillStyle = lane.palette['line-strong'];
    waits.forEach(({ fromNs, toNs, text, open }, index) => {
      const from = edgeAt(lane, Math.min(fromNs, toNs));
      const to = edgeAt(lane, Math.max(fromNs, toNs));
      if (!open || to < lane.left || from > right) return;
      lane.context.fillRect(from, y - 2, Math.max(1, to - from), 4);
      const room = (index + 1 < waits.length ? edgesOf(lane, waits[index + 1])[0] : right) - to;
      const covered = to >= shownX && to < shownX + BRACKET_TEXT_PX;
      if (text && !covered && room > LEAST_ROOM_PX && room > tagWidth(lane, text)) texts.push({ text, x: to + 5 });
    });
    for (const { text, x } of texts) write(lane, text, x, y, 'muted');
  });
}

export function shade(lane: Lane, span: Span, colour: 'selected' | 'sunken'): void {
  const [from, to] = edgesOf(lane, span);
  clipped(lane, () => box(lane, from, lane.top, Math.max(2, to - from), lane.height, colour));
}
