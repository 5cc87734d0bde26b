import { firstIndexWhere } from '../../../engine/analysis/timeline.ts';
import type { Signal } from '../../../engine/capture/track.ts';
import { type Colour, translucent } from '../../components/palette.ts';
import { fillSkyline } from '../waveform/columns.ts';
import { xOf } from '../waveform/draw-wave.ts';
import type { Pyramid } from '../waveform/pyramid.ts';
import { type Span, shareOf } from '../waveform/span.ts';
import { box, heading, type Lane, line, tagWidth, upright, write } from './pen.ts';
import { DELAY_STEPS_PER_MS, type Packets } from './scene.ts';
import { spread } from './spread.ts';

const LEAST_BAR_PX = 4;
const CROSS_PX = 8;

/** For each column, the worst delay (negative where there is no packet) and whether a loss comes just before. */
function columnsOf(lane: Lane, { placed, delays, losses }: Packets): { delays: Int16Array; losses: Int16Array } {
  const { span, width } = lane;
  const [first, end] = placed.framesIn(span);
  if (end - first > width / 3) {
    const worst = (values: Pyramid): Int16Array => placed.ofFrames(values, span, width).highs;
    return { delays: worst(delays), losses: losses.most(first, end) > 0 ? worst(losses) : new Int16Array(width) };
  }
  // There is room for a bar for each packet, with a gap after it.
  const columns = { delays: new Int16Array(width).fill(-1), losses: new Int16Array(width) };
  const columnOf = (ns: number): number => Math.round(shareOf(span, ns) * width);
  for (let frame = first; frame < end; frame++) {
    const from = columnOf(placed.startNs[frame]);
    const to = Math.min(width, Math.max(from + 1, columnOf(placed.endNs(frame)) - 1));
    for (let at = Math.max(0, from); at < to; at++)
      columns.delays[at] = Math.max(columns.delays[at], delays.values[frame]);
    if (from >= 0 && from < width && losses.values[frame] > 0) columns.losses[from] = 1;
  }
  return columns;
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
  const { delays, losses } = columnsOf(lane, packets);
  const [inTime, late] = [new Int16Array(lane.width), new Int16Array(lane.width)];
  const limit = limitMs * DELAY_STEPS_PER_MS;
  for (let column = 0, crossed = -CROSS_PX; column < lane.width; column++) {
    if (delays[column] > limit) late[column] = tallest;
    else if (delays[column] >= 0)
      inTime[column] = LEAST_BAR_PX + ((tallest - 2 * LEAST_BAR_PX) * delays[column]) / (limit || 1);
    if (losses[column] <= 0 || column - crossed < CROSS_PX) continue;
    crossed = column;
    cross(lane, lane.left + column - 2, lane.top + 7);
  }
  lane.context.fillStyle = translucent(lane.palette[side], 0.6);
  fillSkyline(lane.context, lane.left, bottom, inTime);
  lane.context.fillStyle = lane.palette.playout;
  fillSkyline(lane.context, lane.left, bottom, late);
}

export function signalsIn(signals: readonly Signal[], { fromNs, toNs }: Span): readonly Signal[] {
  const after = (ns: number): number => firstIndexWhere(signals.length, (index) => signals[index].atNs >= ns);
  return signals.slice(after(fromNs), after(toNs));
}

const MOST_LABELS = 40;
const BURST_PX = 12;

interface SignalLabel {
  readonly text: string;
  readonly centre: number;
  readonly size: number;
}

/** A label for the signal at each of `firsts`, which counts those up to the next. None if they do not all fit. */
function labelsFrom(lane: Lane, signals: readonly Signal[], firsts: readonly number[]): SignalLabel[] | undefined {
  if (firsts.length > MOST_LABELS) return undefined;
  const labels = firsts.map((first, index) => {
    const { label, atNs } = signals[first];
    const more = (firsts[index + 1] ?? signals.length) - first - 1;
    const text = `${label.length > 36 ? `${label.slice(0, 35)}…` : label}${more > 0 ? ` +${more}` : ''}`;
    return { text, centre: Math.round(xOf(lane, atNs)), size: tagWidth(lane, text) };
  });
  return labels.reduce((sum, { size }) => sum + size, 0) > lane.width ? undefined : labels;
}

function drawSignalRow(lane: Lane, signals: readonly Signal[], y: number, colour: Colour): void {
  const xs = signals.map(({ atNs }) => Math.round(xOf(lane, atNs)));
  for (const x of new Set(xs)) upright(lane, x, y - 10, y - 6, colour);
  const each = xs.map((_, index) => index);
  const bursts = each.filter((index) => index === 0 || xs[index] - xs[index - 1] > BURST_PX);
  const labels = labelsFrom(lane, signals, each) ?? labelsFrom(lane, signals, bursts) ?? [];
  for (const [index, start] of spread(labels, lane.left, lane.left + lane.width).entries()) {
    const { text, centre, size } = labels[index];
    line(lane, colour, [centre, y - 6], [start + size / 2, y - 3]);
    write(lane, text, start + 5, y + 4, colour === 'agent' ? colour : 'muted');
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
