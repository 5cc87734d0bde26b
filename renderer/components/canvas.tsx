import type { CanvasHTMLAttributes, JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { type Palette, usePalette } from './palette.ts';
import { type Size, useSize } from './use-size.ts';

/** A cleared canvas, scaled so that one unit is one CSS pixel. */
export interface Surface extends Size {
  readonly context: CanvasRenderingContext2D;
  readonly palette: Palette;
}

interface CanvasProps extends Omit<CanvasHTMLAttributes<HTMLCanvasElement>, 'class'> {
  readonly label: string;
  /** Goes on the frame, and must give it a height. */
  readonly class: string;
  /** Called whenever it, the size or the theme changes. */
  readonly draw: (surface: Surface) => void;
}

export function Canvas({ label, class: frame, draw, ...rest }: CanvasProps): JSX.Element {
  const element = useRef<HTMLCanvasElement>(null);
  const size = useSize(element);
  const palette = usePalette();
  useLayoutEffect(() => {
    const context = element.current?.getContext('2d');
    if (!context || size.width === 0) return;
    const { canvas } = context;
    const [width, height] = [size.width, size.height].map((pixels) => Math.round(pixels * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, size.width + 1, size.height + 1);
    context.font = `11px ${palette.font}`;
    context.textBaseline = 'middle';
    context.save();
    draw({ context, palette, ...size });
    context.restore();
  }, [draw, size, palette]);
  return (
    <div class={`canvas-frame ${frame}`}>
      <canvas ref={element} role="img" aria-label={label} {...rest} />
    </div>
  );
}
