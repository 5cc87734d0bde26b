// Stages laid end to end on one axis: in one bar, or a row each.
import type { JSX } from 'preact';
import { figure } from '../../../engine/report/words.ts';
import type { Waterfall } from '../../../engine/traces/breakdown.ts';
import { stageLabel } from '../../../engine/traces/words.ts';
import { seriesColour } from '../../components/palette.ts';
import { PlainTable } from '../../components/plain-table.tsx';
import { type Axis, type Step, stepsOf } from './steps.ts';

type Stages = Waterfall['stages'];

interface StagesProps {
  readonly stages: Stages;
  readonly axis: Axis;
}

function colourOf({ name }: Step, { names }: Axis): string {
  return `var(--${seriesColour(Math.max(0, names.indexOf(name)))})`;
}

function Bar({ steps, axis }: { steps: readonly Step[]; axis: Axis }): JSX.Element {
  const share = (ms: number): string => `${(100 * ms) / (axis.toMs - axis.fromMs || 1)}%`;
  return (
    <div class="stage-bar">
      {steps.map((step) => (
        <span
          key={step.name}
          class={step.ms < 0 ? 'backwards' : ''}
          title={`${stageLabel(step.name)}: ${figure(step.ms)} ms`}
          style={{
            left: share(Math.min(step.startMs, step.startMs + step.ms) - axis.fromMs),
            width: share(Math.abs(step.ms)),
            background: colourOf(step, axis),
          }}
        />
      ))}
    </div>
  );
}

export function StageBar({ stages, axis }: StagesProps): JSX.Element {
  return <Bar steps={stepsOf(stages)} axis={axis} />;
}

export function WaterfallTable({ stages, axis }: StagesProps): JSX.Element {
  const name = (step: Step): JSX.Element => (
    <span class="row">
      <span class="swatch" style={{ background: colourOf(step, axis) }} />
      {stageLabel(step.name)}
    </span>
  );
  return (
    <div class="waterfall">
      <PlainTable<Step>
        rows={stepsOf(stages)}
        columns={[
          { title: 'Stage', cell: name },
          { title: 'Starts, ms', numeric: true, cell: ({ startMs }) => figure(startMs) },
          { title: 'Takes, ms', numeric: true, cell: ({ ms }) => figure(ms) },
          { title: '', cell: (step) => <Bar steps={[step]} axis={axis} /> },
        ]}
      />
    </div>
  );
}
