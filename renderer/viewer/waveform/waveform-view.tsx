import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Audio } from '../../../engine/audio/audio.ts';
import { Canvas, type Surface } from '../../components/canvas.tsx';
import type { Colour } from '../../components/palette.ts';
import { drawWave, type Plot, xOf } from './draw-wave.ts';
import { PlacedTrack } from './placed-track.ts';
import { instantAt, type Span, ticksIn, wheeled } from './span.ts';

interface WaveformViewProps {
  readonly audio: Audio;
  readonly label: string;
  readonly colour?: Colour;
  /** What follows the marker is dimmed. */
  readonly markerSample?: number;
  /** Lets the user click or drag the marker. The host offers a field too, for the keyboard. */
  readonly onMarker?: (sample: number) => void;
  readonly playheadMs?: number;
  /** In place of `waveform`, for another height. */
  readonly class?: string;
}

const RULER_PX = 16;
/** After the sound, so that a marker on its last sample can be seen and taken hold of. */
const MARGIN = 0.04;

/** One channel of plain audio. The wheel zooms it. */
export function WaveformView(props: WaveformViewProps): JSX.Element {
  const { audio, label, colour = 'agent', markerSample, onMarker, playheadMs } = props;
  const track = useMemo(() => PlacedTrack.whole(audio), [audio]);
  const whole = { fromNs: 0, toNs: Math.max(1, audio.samples.length) * track.sampleNs * (1 + MARGIN) };
  const [zoom, setZoom] = useState<{ audio: Audio; span: Span }>();
  const span = zoom?.audio === audio ? zoom.span : whole;
  const shareAt = (event: MouseEvent): number => event.offsetX / (event.target as HTMLElement).clientWidth;

  function draw({ context, palette, width, height }: Surface): void {
    const plot: Plot = { context, span, left: 0, width, top: 0, height: height - RULER_PX };
    for (const { atNs, text } of ticksIn(span, width / 90)) {
      context.fillStyle = palette.grid;
      context.fillRect(Math.round(xOf(plot, atNs)), 0, 1, height);
      context.fillStyle = palette.muted;
      context.fillText(text, xOf(plot, atNs) + 4, height - RULER_PX / 2);
    }
    drawWave(plot, track, palette[colour]);
    if (markerSample !== undefined) {
      const x = Math.min(width - 1, xOf(plot, markerSample * track.sampleNs));
      context.fillStyle = palette.selected;
      context.fillRect(Math.max(0, x), 0, width, plot.height);
      context.fillStyle = palette.playout;
      context.fillRect(x - 1, 0, 2, plot.height);
      context.fillText('t0', x + 5, 10);
    }
    context.fillStyle = palette.text;
    if (playheadMs !== undefined) context.fillRect(xOf(plot, playheadMs * 1e6), 0, 1, plot.height);
  }

  function point(event: PointerEvent): void {
    if (!onMarker || event.buttons !== 1) return;
    (event.target as HTMLElement).setPointerCapture(event.pointerId);
    const sample = Math.round(instantAt(span, shareAt(event)) / track.sampleNs);
    onMarker(Math.max(0, Math.min(audio.samples.length - 1, sample)));
  }

  function wheel(event: WheelEvent): void {
    event.preventDefault();
    setZoom({ audio, span: wheeled(span, event, shareAt(event), whole) });
  }

  return (
    <Canvas
      class={props.class ?? 'waveform'}
      label={label}
      draw={draw}
      onPointerDown={point}
      onPointerMove={point}
      onWheel={wheel}
    />
  );
}
