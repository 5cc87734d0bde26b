import { firstIndexWhere } from '../../../engine/analysis/timeline.ts';
import type { Signal } from '../../../engine/capture/track.ts';
import { type Colour, translucent } from '../../components/palette.ts';
import { clipped, xOf } from '../waveform/draw-wave.ts';
import { emptyExtent, type Pyramid } from '../waveform/pyramid.ts';
import { instantAt, type Span } from '../waveform/span.ts';
import { box, heading, type Lane, line, tagWidth, upright, write } from './pen.ts';
import { DELAY_STEPS_PER_MS, type Packets } from './scene.ts';
import { spread } from './spread.ts';

const LEAST_BAR_PX = 5;
const WORD_PX = 34;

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

/** A bar grows with its packet's delay, and fills the lane at `limitMs`, past which the packet is late. */
export function drawPackets(lane: Lane, packets: Packets, title: string, colour: Colour, limitMs: number): void {
  heading(lane, title);
  const roomy = lane.height > 30;
  const [bottom, tallest] = [lane.top + lane.height - 3, lane.height - (roomy ? 17 : 7)];
  const plain = translucent(lane.palette[colour], 0.6);
  let wordX = -Infinity;
  const note = (word: string, x: number, tone: Colour): void => {
    if (!roomy || x < wordX + WORD_PX) return;
    write(lane, word, x, lane.top + 8, tone, 'center');
    wordX = x;
  };
  clipped(lane, () => {
    for (const { x, width, first, end } of barsOf(lane, packets)) {
      const delayMs = highestOf(packets.delays, first, end) / DELAY_STEPS_PER_MS;
      const late = delayMs > limitMs;
      const height = Math.round(LEAST_BAR_PX + (tallest - LEAST_BAR_PX) * (late ? 1 : delayMs / (limitMs || 1)));
      lane.context.fillStyle = late ? lane.palette.warn : plain;
      lane.context.fillRect(x, bottom - height, width, height);
      if (highestOf(packets.losses, first, end) > 0) {
        box(lane, x - 3, bottom - tallest, 3, tallest + 2, 'bad');
        note('lost', x - 2, 'bad');
      }
      if (late) note('late', x + width / 2, 'warn');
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
    line(
      lane,
      [
        [xs[index], y - 6],
        [start + labels[index].size / 2, y - 3],
      ],
      colour,
    );
    write(lane, texts[index], start + 5, y + 4, colour === 'agent' ? colour : 'muted');
  }
}

export function drawSignals(lane: Lane, signals: readonly Signal[]): void {
  heading(lane, 'From caller');
  write(lane, 'From agent', 10, lane.top + 33, 'text');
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
