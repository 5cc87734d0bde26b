import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { VARIANT_NAMES, type VariantName } from '../../../engine/analysis/settings.ts';
import { Canvas, type Surface } from '../../components/canvas.tsx';
import { around, instantAt, lengthNs, panned, shareOf, wheeled } from '../waveform/span.ts';
import { type Cursors, drawScope, type ScopeState } from './draw-scope.ts';
import { inBand, type Layout, layoutOf, levelAtY, yOfLevel } from './layout.ts';
import type { View } from './use-view.ts';

export interface Pointer {
  readonly layout: Layout;
  readonly y: number;
  readonly share: number;
}

interface ScopeProps {
  readonly state: ScopeState;
  readonly label: string;
  readonly view: View;
  readonly onCursors: (cursors: Cursors) => void;
  readonly onHover: (pointer: Pointer | undefined) => void;
  readonly onThreshold?: (variant: VariantName, levelDbov: number) => void;
}

const REACH_PX = 5;

/** The lanes, and what the pointer does on them. */
export function Scope({ state, label, view, onCursors, onHover, onThreshold }: ScopeProps): JSX.Element {
  const { scene, marks, span, cursors, showLevel, asPlayed, playheadNs } = state;
  const drag = useRef<{ start: Pointer; moved: boolean; move: (to: Pointer) => void; click?: () => void }>(undefined);
  // A threshold follows the pointer at once, while the run is judged again behind it.
  const [held, setHeld] = useState<Partial<Record<VariantName, number>>>();
  const [grip, setGrip] = useState('');

  const draw = useMemo(() => {
    const levels = marks.levels && { ...marks.levels, thresholdsDbov: { ...marks.levels.thresholdsDbov, ...held } };
    return (surface: Surface): void => drawScope(surface, { ...state, marks: { ...marks, levels } });
  }, [scene, marks, span, cursors, showLevel, asPlayed, playheadNs, held]);

  function locate(event: MouseEvent): Pointer {
    const frame = (event.currentTarget as HTMLElement).getBoundingClientRect();
    const layout = layoutOf(frame, scene, showLevel);
    return { layout, y: event.clientY - frame.top, share: (event.clientX - frame.left - layout.left) / layout.width };
  }

  const pixelsTo = (at: Pointer, atNs: number): number => Math.abs(shareOf(span, atNs) - at.share) * at.layout.width;

  /** Cursors snap to markers, so that a figure can be measured again exactly. */
  function snapped(at: Pointer): number {
    const near = marks.markers.find(({ atNs }) => pixelsTo(at, atNs) <= REACH_PX);
    return near?.atNs ?? instantAt(span, Math.max(0, Math.min(1, at.share)));
  }

  function cursorAt(at: Pointer): keyof Cursors | undefined {
    return (['B', 'A'] as const).find((name) => pixelsTo(at, cursors[name] ?? Infinity) <= REACH_PX);
  }

  function thresholdAt({ layout, y }: Pointer): VariantName | undefined {
    const { levels } = marks;
    if (!onThreshold || !levels || !inBand(layout.level, y)) return undefined;
    const off = (name: VariantName): number => Math.abs(yOfLevel(layout.level, levels.thresholdsDbov[name]) - y);
    return VARIANT_NAMES.filter((name) => off(name) <= REACH_PX).sort((a, b) => off(a) - off(b))[0];
  }

  function mover(start: Pointer, selecting: boolean): (to: Pointer) => void {
    const [cursor, variant] = [cursorAt(start), thresholdAt(start)];
    if (cursor) return (to) => onCursors({ ...cursors, [cursor]: snapped(to) });
    if (selecting) return (to) => onCursors({ A: snapped(start), B: snapped(to) });
    if (!variant) return (to) => view.jump(() => panned(span, start.share - to.share, scene.limits));
    return (to) => {
      const levelDbov = Math.round(levelAtY(to.layout.level, to.y) * 2) / 2;
      setHeld({ [variant]: levelDbov });
      onThreshold?.(variant, levelDbov);
    };
  }

  function onPointerDown(event: PointerEvent): void {
    const start = locate(event);
    if (event.button !== 0 || start.share < 0) return;
    (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    const click = (): void => onCursors({ ...cursors, [event.shiftKey ? 'B' : 'A']: snapped(start) });
    drag.current = {
      start,
      moved: false,
      move: mover(start, event.shiftKey || inBand(start.layout.ruler, start.y)),
      click,
    };
  }

  function onPointerMove(event: PointerEvent): void {
    const at = locate(event);
    const under = drag.current;
    onHover(at.share >= 0 ? at : undefined);
    if (!under) {
      setGrip(cursorAt(at) ? 'grip-across' : thresholdAt(at) ? 'grip-up' : '');
      return;
    }
    under.moved ||= Math.hypot((at.share - under.start.share) * at.layout.width, at.y - under.start.y) > 2;
    if (under.moved) under.move(at);
  }

  function release(event: PointerEvent): void {
    if (event.type === 'pointerup' && !drag.current?.moved) drag.current?.click?.();
    drag.current = undefined;
    setHeld(undefined);
  }

  function onWheel(event: WheelEvent): void {
    event.preventDefault();
    const share = Math.max(0, locate(event).share);
    view.jump((now) => wheeled(now, event, share, scene.limits));
  }

  return (
    <Canvas
      class={`scope ${grip}`}
      label={label}
      draw={draw}
      tabIndex={0}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onPointerUp={release}
      onPointerCancel={release}
      onPointerLeave={() => onHover(undefined)}
      onWheel={onWheel}
      onDblClick={(event) => {
        const atNs = snapped(locate(event));
        view.glide((now) => around(atNs, lengthNs(now) / 8));
      }}
    />
  );
}
