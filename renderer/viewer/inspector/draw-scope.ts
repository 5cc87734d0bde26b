import { STANDARD_SETTINGS } from '../../../engine/analysis/settings.ts';
import { frameAt } from '../../../engine/analysis/timeline.ts';
import type { Frames } from '../../../engine/capture/track.ts';
import { capitalised, milliseconds } from '../../../engine/report/words.ts';
import { NS_PER_MS } from '../../../engine/time.ts';
import type { Surface } from '../../components/canvas.tsx';
import { drawWave, showsSamples, xOf, yOfSample } from '../waveform/draw-wave.ts';
import type { PlacedTrack } from '../waveform/placed-track.ts';
import { holds, lengthNs, type Span, ticksIn } from '../waveform/span.ts';
import { drawLevel } from './draw-level.ts';
import { drawBracket, drawMarkers, drawWaits, shade } from './draw-marks.ts';
import { drawPackets, drawSignals } from './draw-packets.ts';
import { type Band, layoutOf } from './layout.ts';
import { box, heading, type Lane, ring, tagWidth, upright, write } from './pen.ts';
import type { CallScene, Marker, Marks, Wait } from './scene.ts';

export interface Cursors {
  readonly A?: number;
  readonly B?: number;
}

export interface ScopeState {
  readonly scene: CallScene;
  readonly marks: Marks;
  readonly waits: readonly Wait[];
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
    if (x + tagWidth(ruler, text) < ruler.left + ruler.width) write(ruler, text, x + 5, ruler.height / 2, 'muted');
  }
  box(ruler, 0, ruler.height, ruler.left + ruler.width, 1, 'line');
}

function drawVoice(
  lane: Lane,
  track: PlacedTrack,
  side: 'caller' | 'agent',
  timing: string,
  markers: readonly Marker[],
): void {
  if (track.audio.samples.length === 0) {
    heading(lane, capitalised(side));
    write(lane, 'No audio', lane.left + 10, lane.top + lane.height / 2, 'muted');
    return;
  }
  const scale = drawWave(lane, track, lane.palette[side]);
  heading(lane, capitalised(side), timing, `±${scale}`);
  if (!showsSamples(lane, track)) return;
  for (const { atNs, colour, sample } of markers) {
    const index = sample?.[side];
    if (index === undefined || index >= track.audio.samples.length || !holds(lane.span, atNs)) continue;
    // Only where the track, as it is laid out now, really has that sample at the marker.
    const frame = frameAt(track.frames as Frames, index);
    if (Math.abs(track.instantOf(frame, index) - atNs) > track.sampleNs / 2) continue;
    ring(lane, xOf(lane, atNs), yOfSample(lane, track.audio.samples[index], scale), colour);
  }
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
  const [sent, received] = scene.packets
    ? ['as sent', state.asPlayed ? 'as played' : 'as arrived']
    : ['as heard', 'as heard'];
  drawVoice(lane(layout.caller), scene.caller, 'caller', sent, marks.markers);
  drawVoice(lane(layout.agent), agent, 'agent', received, marks.markers);
  heading(lane(layout.brackets), 'Wait');
  drawWaits(lane(layout.brackets), state.waits);
  if (state.showLevel) drawLevel(lane(layout.level), scene.caller, agent, marks.levels);
  if (scene.packets) {
    drawPackets(lane(layout.sent), scene.packets.caller, 'caller', STANDARD_SETTINGS.pacing_limit_ms);
    drawPackets(lane(layout.received), scene.packets.agent, 'agent', scene.depthMs);
  }
  if (scene.signals.length > 0) drawSignals(lane(layout.signals), scene.signals);

  const placed = Object.entries(cursors).map(
    ([label, atNs]): Marker => ({ label, atNs, colour: 'muted', major: true }),
  );
  drawMarkers(lane(layout.labels), [...placed, ...marks.markers], layout.signals.top);
  for (const [row, bracket] of marks.brackets.entries()) {
    const y = layout.brackets.top + layout.brackets.height / 2 + 18 * (row - (marks.brackets.length - 1) / 2);
    drawBracket(lane(layout.brackets), bracket, y);
  }
  if (selection) {
    const text = milliseconds(lengthNs(selection) / NS_PER_MS, 'estimate', 3);
    drawBracket(body, { ...selection, text, colour: 'muted' }, body.top + 12);
  }
  if (playheadNs !== undefined && holds(span, playheadNs))
    upright(body, xOf(body, playheadNs), 0, surface.height, 'bad');
}
