import { firstIndexWhere } from '../../../engine/analysis/timeline.ts';
import type { Signal } from '../../../engine/capture/track.ts';
import { type Colour, translucent } from '../../components/palette.ts';
import { clipped, xOf } from '../waveform/draw-wave.ts';
import { emptyExtent, type Pyramid } from '../waveform/pyramid.ts';
import { instantAt, type Span } from '../waveform/span.ts';
import { box, heading, type Lane, line, tagWidth, upright, write } from './pen.ts';
import { DELAY_STEPS_PER_MS, type Packets } from './scene.ts';
import { spread } from './spread.ts';

const LEAST_BAR_PX = 4;
const CROSS_PX = 8;

export function highestOf(values: Pyramid, from: number, to: number): number {
  const extent = emptyExtent();
  values.widen(extent, from, to);
  return extent.high;
}

interface Bar {
  readonly x: number;
  readonly width: number;
  readonly first: number;
  readonly end: number;
}

/** A bar for each packet where there is room, and else for each column of pixels. */
function barsOf(lane: Lane, { placed }: Packets): Bar[] {
  const [first, end] = placed.framesIn(lane.span);
  if (end - first <= lane.width / 3) {
    return Array.from({ length: Math.max(0, end - first) }, (_, index) => {
      const frame = first + index;
      const [x, right] = [placed.startNs[frame], placed.endNs(frame)].map((ns) => Math.round(xOf(lane, ns)));
      return { x, width: Math.max(1, right - x - 1), first: frame, end: frame + 1 };
    });
  }
  return Array.from({ length: lane.width }, (_, column) => {
    const [fromNs, toNs] = [column, column + 1].map((edge) => instantAt(lane.span, edge / lane.width));
    const [first, end] = placed.framesIn({ fromNs, toNs });
    return { x: lane.left + column, width: 1, first, end };
  }).filter(({ first, end }) => first < end);
}

function cross(lane: Lane, x: number, y: number): void {
  line(lane, 'bad', [x - 3, y - 3], [x + 3, y + 3]);
  line(lane, 'bad', [x - 3, y + 3], [x + 3, y - 3]);
}

function drawKey(lane: Lane): void {
  const y = lane.top + 26;
  cross(lane, 13, y);
  write(lane, 'lost', 21, y, 'muted');
  box(lane, 51, y - 5, 3, 10, 'playout');
  write(lane, 'late', 59, y, 'muted');
}

/** A bar grows with its packet's delay, and fills the lane at `limitMs`, past which the packet is late. */
export function drawPackets(lane: Lane, packets: Packets, side: 'caller' | 'agent', limitMs: number): void {
  heading(lane, side === 'caller' ? 'Packets out' : 'Packets in');
  if (side === 'agent') drawKey(lane);
  const [bottom, tallest] = [lane.top + lane.height - 3, lane.height - (side === 'agent' ? 15 : 7)];
  const plain = translucent(lane.palette[side], 0.6);
  let crossX = -Infinity;
  clipped(lane, () => {
    for (const { x, width, first, end } of barsOf(lane, packets)) {
      const delayMs = highestOf(packets.delays, first, end) / DELAY_STEPS_PER_MS;
      const late = delayMs > limitMs;
      const height = late
        ? tallest
        : Math.round(LEAST_BAR_PX + ((tallest - 2 * LEAST_BAR_PX) * delayMs) / (limitMs || 1));
      lane.context.fillStyle = late ? lane.palette.playout : plain;
      lane.context.fillRect(x, bottom - height, width, height);
      if (Math.abs(x - crossX) < CROSS_PX || highestOf(packets.losses, first, end) <= 0) continue;
      crossX = x;
      cross(lane, x - 2, lane.top + 7);
    }
  });
}

export function signalsIn(signals: readonly Signal[], { fromNs, toNs }: Span): readonly Signal[] {
  const after = (ns: number): number => firstIndexWhere(signals.length, (index) => signals[index].atNs >= ns);
  return signals.slice(after(fromNs), after(toNs));
}

const MOST_LABELS = 40;

function drawSignalRow(lane: Lane, signals: readonly Signal[], y: number, colour: Colour): void {
  const xs = signals.map(({ atNs }) => Math.round(xOf(lane, atNs)));
  for (const x of new Set(xs)) upright(lane, x, y - 10, y - 6, colour);
  if (signals.length > MOST_LABELS) return;
  const texts = signals.map(({ label }) => (label.length > 28 ? `${label.slice(0, 27)}…` : label));
  const labels = texts.map((text, index) => ({ centre: xs[index], size: tagWidth(lane, text) }));
  if (labels.reduce((sum, { size }) => sum + size, 0) > lane.width) return;
  for (const [index, start] of spread(labels, lane.left, lane.left + lane.width).entries()) {
    line(lane, colour, [xs[index], y - 6], [start + labels[index].size / 2, y - 3]);
    write(lane, texts[index], start + 5, y + 4, colour === 'agent' ? colour : 'muted');
  }
}

export function drawSignals(lane: Lane, signals: readonly Signal[]): void {
  heading(lane, 'Messages out');
  write(lane, 'Messages in', 10, lane.top + 33, 'text');
  const shown = signalsIn(signals, lane.span);
  for (const [row, side] of (['caller', 'agent'] as const).entries()) {
    drawSignalRow(
      lane,
      shown.filter(({ from }) => from === side),
      lane.top + 11 + 22 * row,
      side,
    );
  }
}
