import type { JSX } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Calibration, Point, Sweep } from '../../../calibration/record.ts';
import { figure, signed } from '../../../engine/report/words.ts';
import { Chart, type Series } from '../../components/chart.tsx';
import { Panel } from '../../components/panel.tsx';
import { Notice } from '../../components/states.tsx';

const DIGITS = 3;

type Axis = Exclude<keyof Point, 'path_ms'>;

interface ResidualsProps {
  readonly points: readonly Point[];
  readonly offGrid: readonly Point[] | undefined;
}

function ResidualChart({
  points,
  offGrid,
  against,
  title,
}: ResidualsProps & { against: Axis; title: string }): JSX.Element {
  const series = useMemo((): Series[] => {
    const of = (from: readonly Point[], residual: Axis) =>
      from.map((point) => ({ x: point[against], y: point[residual] }));
    const all: Series[] = [
      { name: 'Ingress', colour: 'ingress', as: 'points', points: of(points, 'residual_ms') },
      { name: 'Playout', colour: 'playout', as: 'points', points: of(points, 'playout_residual_ms') },
    ];
    return offGrid
      ? [...all, { name: 'Off the grid', colour: 'series-4', as: 'points', points: of(offGrid, 'residual_ms') }]
      : all;
  }, [points, offGrid]);
  return (
    <Chart
      title={`Error by ${title.toLowerCase()}`}
      series={series}
      x={{ title: `${title} (ms)`, min: 0 }}
      y={{ title: 'Measured less true (ms)', min: 0, max: 0 }}
    />
  );
}

export function Residuals(props: ResidualsProps): JSX.Element {
  return (
    <div class="residuals">
      <ResidualChart {...props} against="programmed_ms" title="Programmed delay" />
      <ResidualChart {...props} against="in_frame_offset_ms" title="In-frame offset" />
    </div>
  );
}

function SweepRow({ title, sweep: { ingress, playout, points } }: { title: string; sweep: Sweep }): JSX.Element {
  return (
    <tr>
      <th>{title}</th>
      <td class="number">{signed(ingress.bias_ms, DIGITS)}</td>
      <td class="number">{figure(ingress.p95_abs_error_ms, 'estimate', DIGITS)}</td>
      <td class="number">{signed(playout.bias_ms, DIGITS)}</td>
      <td class="number">{figure(playout.p95_abs_error_ms, 'estimate', DIGITS)}</td>
      <td class="number">{points.length}</td>
    </tr>
  );
}

export function CalibrationView({ calibration }: { calibration: Calibration }): JSX.Element {
  const { verdict, conditions, against, points, off_grid, n_discarded } = calibration;
  return (
    <>
      <Notice tone={verdict.passed ? 'good' : 'bad'}>
        <strong>{verdict.passed ? 'Passed.' : 'Failed.'}</strong> {verdict.words}
      </Notice>
      <Residuals points={points} offGrid={off_grid?.points} />
      <Panel title="Error, in milliseconds">
        <table>
          <thead>
            <tr>
              <th>Onset packets</th>
              {['Ingress bias', 'Ingress p95', 'Playout bias', 'Playout p95', 'Turns'].map((title) => (
                <th key={title} class="number">
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            <SweepRow title="On the grid" sweep={calibration} />
            {off_grid && <SweepRow title="Off the grid, as a real agent's may be" sweep={off_grid} />}
          </tbody>
        </table>
        <p class="small muted">{`Against ${against}. ${conditions}. Discarded: ${n_discarded}.`}</p>
      </Panel>
    </>
  );
}
