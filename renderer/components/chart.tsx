import {
  BarController,
  BarElement,
  type ChartConfiguration,
  type ChartDataset,
  Chart as ChartJs,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  type ScaleOptions,
  Tooltip,
} from 'chart.js';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { type Colour, type Palette, readPalette, translucent, usePalette } from './palette.ts';

ChartJs.register(BarController, BarElement, LineController, LineElement, PointElement, LinearScale, Legend, Tooltip);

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
}

interface ChartProps {
  readonly label: string;
  readonly x: Axis;
  readonly y: Axis;
  /** Keep it the same array while it holds the same data. */
  readonly series: readonly Series[];
  readonly onPick?: (seriesIndex: number, pointIndex: number) => void;
  /** Light colours, a fixed size and a printer's resolution. */
  readonly paper?: boolean;
}

type Kind = 'bar' | 'line';
const POINT_STYLES = ['circle', 'triangle', 'rect', 'rectRot'] as const;
const DASHES = [[], [5, 3], [2, 2], [8, 3, 2, 3]];

function dataset({ name, colour, as, points }: Series, index: number, palette: Palette): ChartDataset<Kind, Point[]> {
  const shared = { label: name, data: [...points], borderColor: palette[colour] };
  if (as === 'bars') {
    const backgroundColor = translucent(palette[colour], 0.5);
    return { ...shared, type: 'bar', backgroundColor, grouped: false, barPercentage: 0.94, categoryPercentage: 1 };
  }
  return {
    ...shared,
    type: 'line',
    backgroundColor: palette[colour],
    showLine: as !== 'points',
    stepped: as === 'steps',
    borderWidth: as === 'points' ? 0 : 1.5,
    borderDash: as === 'points' ? [] : DASHES[index % DASHES.length],
    pointStyle: as === 'points' ? POINT_STYLES[index % POINT_STYLES.length] : 'line',
    pointRadius: as === 'points' ? (points.length > 300 ? 1.5 : 3.2) : 0,
    pointHoverRadius: 5,
    clip: false,
  };
}

function scale({ title, min, max, whole }: Axis, palette: Palette): ScaleOptions<'linear'> {
  const text = { color: palette.muted, font: { family: palette.font, size: 11 } };
  return {
    suggestedMin: min,
    suggestedMax: max,
    title: { display: true, text: title, padding: 2, ...text },
    ticks: {
      maxTicksLimit: 7,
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
  const labels = { color: palette.muted, font: { family: palette.font, size: 11 }, usePointStyle: true, boxHeight: 7 };
  return {
    type: 'line',
    data: { datasets: series.map((one, index) => dataset(one, index, palette)) },
    options: {
      animation: false,
      responsive: !paper,
      devicePixelRatio: paper ? 3 : undefined,
      maintainAspectRatio: false,
      locale: 'en',
      interaction: { mode: 'nearest', intersect: false },
      scales: { x: { type: 'linear', ...scale(x, palette) }, y: { type: 'linear', ...scale(y, palette) } },
      onClick: (_, [hit]) => hit && onPick?.(hit.datasetIndex, hit.index),
      plugins: {
        legend: { display: series.length > 1, align: 'end', labels },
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
    <div class={props.paper ? 'paper-chart' : `canvas-frame chart ${props.onPick ? 'pickable' : ''}`}>
      <canvas ref={canvas} role="img" aria-label={props.label} width={330} height={190} />
    </div>
  );
}
