import {
  type ChartConfiguration,
  type ChartDataset,
  Chart as ChartJs,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  type Scale,
  type ScaleOptions,
  Tooltip,
} from 'chart.js';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { type Colour, type Palette, readPalette, translucent, usePalette } from './palette.ts';
import { Panel } from './panel.tsx';
import { roundStep } from './round-step.ts';

ChartJs.register(Filler, LineController, LineElement, PointElement, LinearScale, Tooltip);

export interface Point {
  readonly x: number;
  readonly y: number;
  /** The tooltip, in place of the coordinates. */
  readonly note?: string;
}

export interface Series {
  readonly name: string;
  readonly colour: Colour;
  readonly as: 'bars' | 'points' | 'line' | 'steps';
  readonly points: readonly Point[];
}

export interface Axis {
  readonly title: string;
  /** Values that the axis reaches at least. */
  readonly min?: number;
  readonly max?: number;
  readonly whole?: boolean;
  /** It ends there, or at the data, and not at the next round value. */
  readonly tight?: boolean;
}

interface ChartProps {
  readonly title: string;
  readonly x: Axis;
  readonly y: Axis;
  /** Keep it the same array while it holds the same data. */
  readonly series: readonly Series[];
  readonly onPick?: (seriesIndex: number, pointIndex: number) => void;
  /** Light colours, a fixed size and a printer's resolution. */
  readonly paper?: boolean;
}

type Kind = 'line';
const POINT_STYLES = ['circle', 'triangle', 'rect', 'rectRot'] as const;
const TICK_PX = 42;
const DASHES = [[], [5, 3], [2, 2], [8, 3, 2, 3]];

function dataset({ name, colour, as, points }: Series, index: number, palette: Palette): ChartDataset<Kind, Point[]> {
  const shape = POINT_STYLES[index % POINT_STYLES.length];
  return {
    label: name,
    data: [...points],
    borderColor: palette[colour],
    // Bars are one outline with a wash, so that several series can lie over the same bins.
    backgroundColor: translucent(palette[colour], as === 'bars' ? 0.25 : 1),
    fill: as === 'bars' && 'origin',
    showLine: as !== 'points',
    stepped: as === 'bars' ? 'middle' : as === 'steps',
    borderWidth: as === 'points' ? 0 : 1.5,
    borderDash: as === 'points' ? [] : DASHES[index % DASHES.length],
    pointStyle: as === 'points' ? shape : 'line',
    pointRadius: as === 'points' ? (points.length > 300 ? 1.5 : 3.2) * (shape === 'circle' ? 1 : 1.25) : 0,
    pointHoverRadius: 5,
    clip: false,
  };
}

/** Left to itself, a scale that ends at the data counts its ticks from that end, and so on odd values. */
function roundTicks(axis: Scale, whole = false): void {
  const least = Math.max(
    whole ? 1 : Number.MIN_VALUE,
    ((axis.max - axis.min) * TICK_PX) / Math.max(axis.maxWidth - TICK_PX, 3 * TICK_PX),
  );
  const step = roundStep(least);
  const first = Math.ceil(axis.min / step);
  axis.ticks = Array.from({ length: Math.floor(axis.max / step) - first + 1 }, (_, at) => ({
    value: (first + at) * step,
  }));
}

function scale({ title, min, max, whole, tight }: Axis, palette: Palette, size: number): ScaleOptions<'linear'> {
  const text = { color: palette.muted, font: { family: palette.font, size } };
  return {
    bounds: tight ? 'data' : 'ticks',
    afterBuildTicks: (axis) => tight && roundTicks(axis, whole),
    offset: false,
    suggestedMin: min,
    suggestedMax: max,
    title: { display: true, text: title, padding: 2, ...text },
    ticks: {
      maxTicksLimit: 9,
      autoSkip: !tight,
      maxRotation: 0,
      precision: whole ? 0 : undefined,
      format: { useGrouping: false },
      ...text,
    },
    grid: { color: palette.grid, offset: false },
    border: { color: palette.line },
  };
}

function configure({ x, y, series, onPick, paper }: ChartProps, palette: Palette): ChartConfiguration<Kind, Point[]> {
  const fontPx = paper ? 9 : 11;
  return {
    type: 'line',
    data: { datasets: series.map((one, index) => dataset(one, index, palette)) },
    options: {
      animation: false,
      responsive: !paper,
      devicePixelRatio: paper ? 3 : undefined,
      maintainAspectRatio: false,
      locale: 'en',
      interaction: { mode: 'nearest', intersect: false, axis: series[0]?.as === 'bars' ? 'x' : 'xy' },
      scales: {
        x: { type: 'linear', ...scale(x, palette, fontPx) },
        y: { type: 'linear', ...scale(y, palette, fontPx) },
      },
      onClick: (_, [hit]) => hit && onPick?.(hit.datasetIndex, hit.index),
      plugins: {
        tooltip: {
          callbacks: {
            title: () => '',
            label: ({ raw, label, formattedValue }) => (raw as Point).note ?? `${label}: ${formattedValue}`,
          },
        },
      },
    },
  };
}

const KEY_SHAPES = ['M8 1.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7z', 'M8 1l4 7.5H4z', 'M5 2h6v6H5z', 'M8 1l4 4-4 4-4-4z'];

/** Each key has its series' shape or dash as well as its colour. */
function Legend({ series }: Pick<ChartProps, 'series'>): JSX.Element {
  return (
    <span class="row wrap small muted legend">
      {series.map(({ name, colour, as }, index) => (
        <span key={name}>
          <svg viewBox="0 0 16 10" aria-hidden="true" style={{ color: `var(--${colour})` }}>
            {as === 'points' ? (
              <path fill="currentColor" d={KEY_SHAPES[index % KEY_SHAPES.length]} />
            ) : (
              <path
                stroke="currentColor"
                stroke-width={as === 'bars' ? 1 : 1.5}
                stroke-dasharray={DASHES[index % DASHES.length].join()}
                fill="currentColor"
                fill-opacity="0.25"
                d={as === 'bars' ? 'M1.5 1.5h11v8h-11z' : 'M0 5h14'}
              />
            )}
          </svg>
          {name}
        </span>
      ))}
    </span>
  );
}

/** A chart in a panel of its own. */
export function Chart(props: ChartProps): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  const chart = useRef<ChartJs<Kind, Point[]>>(undefined);
  const palette = usePalette();
  useLayoutEffect(() => {
    const configuration = configure(props, props.paper ? readPalette('light') : palette);
    if (chart.current)
      Object.assign(chart.current, { data: configuration.data, options: configuration.options }).update();
    else if (canvas.current) chart.current = new ChartJs(canvas.current, configuration);
  }, [props.series, palette]);
  useLayoutEffect(() => () => chart.current?.destroy(), []);
  return (
    <Panel title={props.title} aside={props.series.length > 1 && <Legend series={props.series} />}>
      <div class={props.paper ? 'paper-chart' : `canvas-frame chart ${props.onPick ? 'pickable' : ''}`}>
        <canvas ref={canvas} role="img" aria-label={props.title} width={218} height={165} />
      </div>
    </Panel>
  );
}
