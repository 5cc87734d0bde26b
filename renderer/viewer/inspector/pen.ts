// Strokes and text that every lane uses.
import type { Colour, Palette } from '../../components/palette.ts';
import type { Plot } from '../waveform/draw-wave.ts';

export interface Lane extends Plot {
  readonly palette: Palette;
}

export function write(
  lane: Lane,
  text: string,
  x: number,
  y: number,
  colour: Colour,
  align: CanvasTextAlign = 'left',
): void {
  lane.context.fillStyle = lane.palette[colour];
  lane.context.textAlign = align;
  lane.context.fillText(text, x, y);
}

export function box(lane: Lane, x: number, y: number, width: number, height: number, colour: Colour): void {
  lane.context.fillStyle = lane.palette[colour];
  lane.context.fillRect(x, y, width, height);
}

export type Point = readonly [x: number, y: number];

/** One pixel wide, and sharp. */
export function line({ context, palette }: Lane, colour: Colour, ...points: Point[]): void {
  context.beginPath();
  for (const [x, y] of points) context.lineTo(Math.floor(x) + 0.5, Math.floor(y) + 0.5);
  context.strokeStyle = palette[colour];
  context.stroke();
}

function rule(lane: Lane, from: Point, to: Point, colour: Colour, dashed: boolean): void {
  lane.context.setLineDash(dashed ? [4, 3] : []);
  line(lane, colour, from, to);
  lane.context.setLineDash([]);
}

export function upright(lane: Lane, x: number, fromY: number, toY: number, colour: Colour, dashed = false): void {
  rule(lane, [x, fromY], [x, toY], colour, dashed);
}

export function across(lane: Lane, y: number, colour: Colour, dashed = false): void {
  rule(lane, [lane.left, y], [lane.left + lane.width, y], colour, dashed);
}

export function ring({ context, palette }: Lane, x: number, y: number, colour: Colour): void {
  context.beginPath();
  context.arc(Math.floor(x) + 0.5, y, 5.5, 0, 2 * Math.PI);
  context.strokeStyle = palette[colour];
  context.stroke();
}

const TAG_HEIGHT_PX = 16;

export function tagWidth({ context }: Lane, text: string): number {
  return Math.ceil(context.measureText(text).width) + 10;
}

/** Text on a plate, so that it can be read over anything. */
export function tag(lane: Lane, text: string, x: number, y: number, colour: Colour, solid = false): void {
  const { context, palette } = lane;
  context.beginPath();
  context.roundRect(Math.round(x), Math.round(y - TAG_HEIGHT_PX / 2), tagWidth(lane, text), TAG_HEIGHT_PX, 3);
  context.fillStyle = palette[solid ? colour : 'surface'];
  context.fill();
  write(lane, text, Math.round(x) + 5, Math.round(y) + 0.5, solid ? 'surface' : colour);
}

/** The lane's name in the gutter, with notes under it, and the rule above it. */
export function heading(lane: Lane, title: string, ...notes: string[]): void {
  box(lane, 0, lane.top, lane.left + lane.width, 1, 'line');
  write(lane, title, 10, lane.top + 11, 'text');
  for (const [row, note] of notes.entries()) write(lane, note, 10, lane.top + 26 + 14 * row, 'muted');
}
