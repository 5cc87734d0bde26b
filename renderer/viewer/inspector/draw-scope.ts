import { dbovOfPower } from '../../../engine/analysis/levels.ts';
import { STANDARD_SETTINGS } from '../../../engine/analysis/settings.ts';
import type { Surface } from '../../components/canvas.tsx';
import { drawWave, xOf } from '../waveform/draw-wave.ts';
import type { PlacedTrack } from '../waveform/placed-track.ts';
import { holds, type Span, ticksIn } from '../waveform/span.ts';
import { drawLevel } from './draw-level.ts';
import { drawBracket, drawMarkers, shade } from './draw-marks.ts';
import { drawPackets, drawSignals } from './draw-packets.ts';
import { type Band, layoutOf } from './layout.ts';
import { box, heading, type Lane, upright, write } from './pen.ts';
import type { CallScene, Marker, Marks } from './scene.ts';

export interface Cursors {
  readonly A?: number;
  readonly B?: number;
}

export interface ScopeState {
  readonly scene: CallScene;
  readonly marks: Marks;
  readonly span: Span;
  readonly cursors: Cursors;
  readonly showLevel: boolean;
  /** Puts the agent's audio where it plays, and not where it arrived. */
  readonly asPlayed: boolean;
  readonly playheadNs?: number;
}

export function selectionOf({ A, B }: Cursors): Span | undefined {
  return A === undefined || B === undefined || A === B ? undefined : { fromNs: Math.min(A, B), toNs: Math.max(A, B) };
}

function drawRuler(ruler: Lane, bottom: number): void {
  for (const { atNs, text } of ticksIn(ruler.span, ruler.width / 100)) {
    const x = Math.floor(xOf(ruler, atNs));
    box(ruler, x, 0, 1, bottom, 'grid');
    write(ruler, text, x + 5, ruler.height / 2, 'muted');
  }
  box(ruler, 0, ruler.height, ruler.left + ruler.width, 1, 'line');
}

function drawVoice(lane: Lane, track: PlacedTrack, side: 'caller' | 'agent', title: string, timing: string): void {
  const scale = drawWave(lane, track, lane.palette[side]);
  heading(lane, title, timing, `${Math.round(dbovOfPower(scale ** 2))} dBov`.replace('-', '−'));
}

export function drawScope(surface: Surface, state: ScopeState): void {
  const { scene, marks, span, cursors, playheadNs } = state;
  const layout = layoutOf(surface, scene, state.showLevel);
  const lane = (band: Band): Lane => ({ ...surface, span, left: layout.left, width: layout.width, ...band });
  const body = lane({ top: layout.caller.top, height: surface.height - layout.caller.top });
  const agent = state.asPlayed ? scene.played : scene.agent;
  const selection = selectionOf(cursors);

  for (const highlight of marks.highlights ?? []) shade(body, highlight, 'sunken');
  if (selection) shade(body, selection, 'selected');
  drawRuler(lane(layout.ruler), surface.height);
  box(body, layout.left - 1, 0, 1, surface.height, 'line');
  drawVoice(lane(layout.caller), scene.caller, 'caller', 'Caller', scene.packets ? 'as sent' : 'as heard');
  drawVoice(
    lane(layout.agent),
    agent,
    'agent',
    'Agent',
    !scene.packets ? 'as heard' : state.asPlayed ? 'as played' : 'as arrived',
  );
  heading(lane(layout.brackets), 'Wait');
  if (state.showLevel) drawLevel(lane(layout.level), scene.caller, agent, marks.levels);
  if (scene.packets) {
    drawPackets(lane(layout.sent), scene.packets.caller, 'Sent', 'caller', STANDARD_SETTINGS.pacing_limit_ms);
    drawPackets(lane(layout.received), scene.packets.agent, 'Received', 'agent', scene.depthMs);
  }
  if (scene.signals.length > 0) drawSignals(lane(layout.signals), scene.signals);

  const placed = Object.entries(cursors).map(
    ([label, atNs]): Marker => ({ label, atNs, colour: 'accent', major: true }),
  );
  drawMarkers(lane(layout.labels), [...placed, ...marks.markers], layout.signals.top);
  for (const [row, bracket] of marks.brackets.entries()) {
    const y = layout.brackets.top + layout.brackets.height / 2 + 18 * (row - (marks.brackets.length - 1) / 2);
    drawBracket(lane(layout.brackets), bracket, y);
  }
  if (playheadNs !== undefined && holds(span, playheadNs))
    upright(body, xOf(body, playheadNs), 0, surface.height, 'bad');
}
