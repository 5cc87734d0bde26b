// A sweep that is under way.
import type { JSX } from 'preact';
import type { Point } from '../../../calibration/record.ts';
import type { CalibrateEvent } from '../../../main/jobs/calibrate-options.ts';
import { Residuals } from './calibration-view.tsx';

interface LiveSweep {
  readonly turns?: { readonly done: number; readonly total: number };
  readonly points: readonly Point[];
  readonly offGrid?: readonly Point[];
}

export const NOT_BEGUN: LiveSweep = { points: [] };

export function advanced(sweep: LiveSweep, event: CalibrateEvent): LiveSweep {
  if (event.type === 'swept') return { ...sweep, turns: event };
  const offGrid = [...(sweep.offGrid ?? []), ...event.offGridPoints];
  return { ...sweep, points: [...sweep.points, ...event.points], offGrid: offGrid.length > 0 ? offGrid : undefined };
}

export function SweepView({ sweep: { turns, points, offGrid } }: { sweep: LiveSweep }): JSX.Element {
  return (
    <>
      <div class="toolbar">
        <strong class="grow clip" role="status">
          Calling the reference responder
        </strong>
        {turns && <span class="muted number">{`${turns.done} of ${turns.total} turns`}</span>}
        <progress aria-label="Turns done" max={turns?.total ?? 1} value={turns?.done ?? 0} />
      </div>
      {points.length > 0 && (
        <div class="stack scroll grow">
          <Residuals points={points} offGrid={offGrid} />
        </div>
      )}
    </>
  );
}
