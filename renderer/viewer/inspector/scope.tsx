import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import type { VariantName } from '../../../engine/analysis/settings.ts';
import { Canvas, type Surface } from '../../components/canvas.tsx';
import { around, holds, instantAt, lengthNs, panned, shareOf, wheeled } from '../waveform/span.ts';
import { levelLines } from './draw-level.ts';
import { type Cursors, drawScope, type ScopeState } from './draw-scope.ts';
import { inBand, type Layout, layoutOf, levelAtY, yOfLevel } from './layout.ts';
import type { Wait } from './scene.ts';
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
  const { scene, marks, waits, span, cursors, showLevel, asPlayed, playheadNs } = state;
  const drag = useRef<{ start: Pointer; moved: boolean; move: (to: Pointer) => void; click?: () => void }>(undefined);
  // A threshold follows the pointer at once, while the run is judged again behind it.
  const [held, setHeld] = useState<Partial<Record<VariantName, number>>>();
  const [grip, setGrip] = useState('');

  const draw = useMemo(() => {
    const levels = marks.levels && { ...marks.levels, thresholdsDbov: { ...marks.levels.thresholdsDbov, ...held } };
    return (surface: Surface): void => drawScope(surface, { ...state, marks: { ...marks, levels } });
  }, [scene, marks, waits, span, cursors, showLevel, asPlayed, playheadNs, held]);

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
    if (at.share < 0) return undefined;
    return (['B', 'A'] as const).find((name) => pixelsTo(at, cursors[name] ?? Infinity) <= REACH_PX);
  }

  /** A threshold is held by its line, or by its label in the gutter. */
  function thresholdAt({ layout, y, share }: Pointer): VariantName | undefined {
    if (!onThreshold || !marks.levels || !inBand(layout.level, y)) return undefined;
    const near = levelLines(layout.level, marks.levels)
      .map(({ variant, centre, labelY }) => ({ variant, off: Math.abs((share < 0 ? labelY : centre) - y) }))
      .filter(({ variant, off }) => variant && off <= REACH_PX);
    return near.sort((a, b) => a.off - b.off)[0]?.variant;
  }

  function waitAt(at: Pointer): Wait['open'] {
    if (at.share < 0 || !inBand(at.layout.brackets, at.y)) return undefined;
    const under = (wait: Wait): boolean =>
      holds(wait, instantAt(span, at.share)) || pixelsTo(at, wait.toNs) <= REACH_PX;
    return waits.find(under)?.open;
  }

  function mover(start: Pointer, selecting: boolean): (to: Pointer) => void {
    const [cursor, variant] = [cursorAt(start), thresholdAt(start)];
    if (cursor) return (to) => onCursors({ ...cursors, [cursor]: snapped(to) });
    if (selecting) return (to) => onCursors({ A: snapped(start), B: snapped(to) });
    if (!variant) return (to) => view.jump(() => panned(span, start.share - to.share, scene.limits));
    const heldY = yOfLevel(start.layout.level, Number(marks.levels?.thresholdsDbov[variant]));
    return (to) => {
      const levelDbov = Math.round(levelAtY(start.layout.level, heldY + to.y - start.y) * 2) / 2;
      setHeld({ [variant]: levelDbov });
      onThreshold?.(variant, levelDbov);
    };
  }

  function onPointerDown(event: PointerEvent): void {
    const start = locate(event);
    if (event.button !== 0 || (start.share < 0 && !thresholdAt(start))) return;
    (event.currentTarget as HTMLElement).setPointerCapture(event.pointerId);
    const place = (): void => onCursors({ ...cursors, [event.shiftKey ? 'B' : 'A']: snapped(start) });
    drag.current = {
      start,
      moved: false,
      move: mover(start, event.shiftKey || inBand(start.layout.ruler, start.y)),
      click: start.share < 0 ? undefined : (waitAt(start) ?? place),
    };
  }

  function onPointerMove(event: PointerEvent): void {
    const at = locate(event);
    const under = drag.current;
    onHover(at.share >= 0 ? at : undefined);
    if (!under) {
      setGrip(cursorAt(at) ? 'grip-across' : thresholdAt(at) ? 'grip-up' : waitAt(at) ? 'grip-open' : '');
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
