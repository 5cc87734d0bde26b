import type { JSX } from 'preact';
import { useCallback } from 'preact/hooks';
import { Canvas, type Surface } from '../../components/canvas.tsx';
import { drawWave, xOf } from '../waveform/draw-wave.ts';
import { around, instantAt, lengthNs, type Span, shareOf, wheeled } from '../waveform/span.ts';
import { box, type Lane } from './pen.ts';
import type { CallScene } from './scene.ts';
import type { View } from './use-view.ts';

interface OverviewProps {
  readonly scene: CallScene;
  /** From t0 to t1 of each of the call's turns. */
  readonly waits: readonly Span[];
  readonly view: View;
  readonly playheadNs: number | undefined;
}

/** The whole call, with a window over the part in view. Only the window moves as the view does. */
export function Overview({ scene, waits, view, playheadNs }: OverviewProps): JSX.Element {
  const { limits } = scene;
  const draw = useCallback(
    (surface: Surface): void => {
      const height = (surface.height - 6) / 2;
      const lane: Lane = { ...surface, span: limits, left: 0, top: 0, height };
      drawWave(lane, scene.caller, surface.palette.caller);
      drawWave({ ...lane, top: height + 6 }, scene.agent, surface.palette.agent);
      for (const { fromNs, toNs } of waits) {
        box(lane, xOf(lane, fromNs), height + 2, Math.max(1, xOf(lane, toNs) - xOf(lane, fromNs)), 2, 'text');
      }
    },
    [scene, waits],
  );

  function point(event: PointerEvent): void {
    if (event.buttons !== 1) return;
    const canvas = event.currentTarget as HTMLElement;
    canvas.setPointerCapture(event.pointerId);
    view.jump((now) => around(instantAt(limits, event.offsetX / canvas.clientWidth), lengthNs(now)));
  }

  function wheel(event: WheelEvent): void {
    event.preventDefault();
    view.jump((now) => wheeled(now, event, 0.5, limits));
  }

  const left = `${100 * shareOf(limits, view.span.fromNs)}%`;
  const width = `${(100 * lengthNs(view.span)) / lengthNs(limits)}%`;
  return (
    <div class="overview">
      <span class="small">Whole call</span>
      <div>
        <Canvas
          class="overview-strip"
          label="The whole call"
          draw={draw}
          onPointerDown={point}
          onPointerMove={point}
          onWheel={wheel}
        />
        <div class="overview-window" style={{ left, width }} />
        {playheadNs !== undefined && (
          <div class="overview-playhead" style={{ left: `${100 * shareOf(limits, playheadNs)}%` }} />
        )}
      </div>
    </div>
  );
}
