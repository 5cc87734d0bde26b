import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Bound, Measurement, Report } from '../../../engine/report/schema.ts';
import { BOUND_MARKS, BOUND_WORDS, capitalised } from '../../../engine/report/words.ts';
import { type Axis, Chart, type Series } from '../../components/chart.tsx';
import type { Colour } from '../../components/palette.ts';
import {
  byTurn,
  cumulative,
  firstSoundClocks,
  histograms,
  indexOf,
  type Timed,
  type TurnPoint,
  timed,
} from './series.ts';

export interface TimedSet {
  readonly name: string;
  readonly colour: Colour;
  readonly bound: Bound;
  readonly turns: readonly Timed[];
}

interface ChartsProps {
  readonly sets: readonly TimedSet[];
  /** The sets differ in size, so the histogram gives shares. */
  readonly overlaid?: boolean;
  readonly paper?: boolean;
  readonly onOpen?: (turn: Measurement) => void;
}

export function clockSets(report: Report): TimedSet[] {
  const { bound } = report.results;
  return firstSoundClocks(report).map((clock) => ({
    name: capitalised(clock),
    colour: clock,
    bound,
    turns: timed(report, clock),
  }));
}

function chartsOf(
  sets: readonly TimedSet[],
  overlaid: boolean,
): { title: string; x: Axis; y: Axis; series: Series[] }[] {
  const bounds = new Set(sets.map(({ bound }) => bound).filter((bound) => bound !== 'estimate'));
  const latency = { title: ['Latency, ms', ...[...bounds].map((bound) => `(${BOUND_WORDS[bound].label})`)].join(' ') };
  const marks = [...bounds].map((bound) => BOUND_MARKS[bound]).join('');
  const turns = sets.map((set) => set.turns);
  const series = (as: Series['as'], points: TurnPoint[][]): Series[] =>
    sets.map(({ name, colour }, index) => ({ name, colour, as, points: points[index] }));
  const lastTurn = turns.flat().reduce((most, each) => Math.max(most, indexOf(each)), 0);
  const { bars, fromMs, toMs } = histograms(turns, overlaid);
  const range = { min: fromMs, max: toMs, tight: true };
  const charts = [
    {
      title: 'Histogram',
      x: { ...latency, ...range },
      y: { title: overlaid ? 'Share of turns, %' : 'Turns', whole: true, min: 0 },
      series: series('bars', bars),
    },
    {
      title: 'Cumulative distribution',
      x: { ...latency, ...range },
      y: { title: 'Reported turns, %', min: 0, max: 100 },
      series: series('steps', turns.map(cumulative)),
    },
    {
      title: 'Latency by turn',
      x: { title: 'Turn in the call', whole: true, min: 0.5, max: lastTurn + 0.5, tight: true },
      y: { title: `Latency, ${marks}ms`, min: 0 },
      series: series(
        'points',
        turns.map((each, index) => byTurn(each, (index + 0.5 - sets.length / 2) * Math.min(0.2, 0.7 / sets.length))),
      ),
    },
  ];
  return lastTurn > 0 ? charts : charts.slice(0, -1);
}

export function Charts({ sets, overlaid = false, paper, onOpen }: ChartsProps): JSX.Element | null {
  const charts = useMemo(() => chartsOf(sets, overlaid), [sets, overlaid]);
  const open = ({ turn }: TurnPoint): void => turn && onOpen?.(turn);
  if (sets.every(({ turns }) => turns.length === 0)) return null;
  return (
    <div class="charts">
      {charts.map(({ title, ...chart }) => (
        <Chart
          key={title}
          title={title}
          paper={paper}
          {...chart}
          onPick={onOpen && ((set, point) => open(chart.series[set].points[point]))}
        />
      ))}
    </div>
  );
}
