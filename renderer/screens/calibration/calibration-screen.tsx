import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Calibration } from '../../../calibration/record.ts';
import { PROFILE_NAMES } from '../../../engine/network/profiles.ts';
import { figure } from '../../../engine/report/words.ts';
import { type CalibrateOptions, calibrateOptionsSchema } from '../../../main/jobs/calibrate-options.ts';
import { ask, perform } from '../../app/bridge.ts';
import { useStored, valueOr } from '../../app/use-stored.ts';
import { useTask } from '../../app/use-task.ts';
import { dateTime } from '../../app/words.ts';
import { Badge } from '../../components/badge.tsx';
import { type Column, DataTable } from '../../components/data-table.tsx';
import { Panel } from '../../components/panel.tsx';
import { Busy, Empty, Failure, Notice } from '../../components/states.tsx';
import { Fields } from '../../form/fields.tsx';
import { choicesOf, type FieldSpec } from '../../form/model.ts';
import { SetUp } from '../../form/set-up.tsx';
import { formOf, useDraft } from '../../form/use-form.ts';
import { AT_ONCE, CODEC, WEBSOCKET_CODEC } from '../measure/call-fields.ts';
import { CalibrationView } from './calibration-view.tsx';
import { advanced, NOT_BEGUN, SweepView } from './sweep-view.tsx';

const POINT: FieldSpec = {
  path: 'websocket',
  flag: '',
  label: 'Reference point',
  kind: 'choice',
  placeholder: 'RTP endpoint',
  choices: [{ value: true, title: 'WebSocket endpoint', flag: '--websocket' }],
  wide: true,
};
const LOAD = { ...AT_ONCE, placeholder: '24' };
const OVER_RTP: readonly FieldSpec[] = [
  POINT,
  CODEC,
  LOAD,
  {
    path: 'profile',
    flag: '--profile',
    label: 'Network profile',
    kind: 'choice',
    placeholder: 'clean',
    choices: choicesOf(PROFILE_NAMES.filter((name) => name !== 'clean')),
  },
];
const OVER_WEBSOCKET = [POINT, WEBSOCKET_CODEC, LOAD];

const errorMs = ({ ingress, playout }: Calibration): number =>
  Math.max(ingress.p95_abs_error_ms, playout.p95_abs_error_ms);

const HISTORY: readonly Column<Calibration>[] = [
  { title: 'When', width: 170, cell: (one) => dateTime(one.measured_unix_ms), sortBy: (one) => one.measured_unix_ms },
  {
    title: 'Conditions',
    cell: (one) => <span title={one.conditions}>{one.conditions}</span>,
    sortBy: (one) => one.conditions,
  },
  {
    title: 'p95, ms',
    hint: 'The error at ingress or at playout, whichever is worse',
    width: 84,
    numeric: true,
    cell: (one) => figure(errorMs(one), 'estimate', 3),
    sortBy: errorMs,
  },
  {
    title: 'Verdict',
    width: 92,
    cell: ({ verdict: { passed } }) => <Badge tone={passed ? 'good' : 'bad'}>{passed ? 'passed' : 'failed'}</Badge>,
  },
];

export function CalibrationScreen(): JSX.Element {
  const draft = useDraft();
  const fields = draft.values.websocket ? OVER_WEBSOCKET : OVER_RTP;
  const form = formOf(draft, fields, calibrateOptionsSchema);
  const task = useTask<Calibration>('calibration');
  const stored = useStored(() => ask('calibrations', undefined));
  const [sweep, setSweep] = useState(NOT_BEGUN);
  const [chosenMs, setChosenMs] = useState<number>();
  const history = valueOr(stored, []);
  const current = history.find((one) => one.measured_unix_ms === chosenMs) ?? history.at(0);
  const choose = (one: Calibration): void => setChosenMs(one.measured_unix_ms);

  function start(options: CalibrateOptions): void {
    setSweep(NOT_BEGUN);
    setChosenMs(undefined);
    task.start('Calibrating', (signal) =>
      perform(
        'calibrate',
        { ...options, monitor: true },
        { signal, progress: (events) => setSweep((sofar) => events.reduce(advanced, sofar)) },
      ),
    );
  }

  function body(): JSX.Element {
    if (task.isRunning) return <SweepView sweep={sweep} />;
    if (stored.state === 'busy') return <Busy title="Reading this host's calibrations" />;
    if (stored.state === 'failed') return <Failure title="The calibrations cannot be read" detail={stored.message} />;
    if (!current)
      return (
        <Empty
          title="This host has not been calibrated"
          detail="A sweep takes a few seconds. A measurement also runs one by itself when none fits."
        />
      );
    return (
      <div class="stack scroll grow">
        <CalibrationView calibration={current} />
        <Panel title="This host's history" class="history">
          <DataTable
            label="Calibrations"
            columns={HISTORY}
            rows={history}
            current={current}
            onSelect={choose}
            onOpen={choose}
          />
        </Panel>
      </div>
    );
  }

  return (
    <div class="columns">
      <SetUp
        title="Calibration"
        form={form}
        task={task}
        command={form.command('calibrate')}
        action="Run a sweep"
        onStart={start}
      >
        <p class="muted">
          A sweep calls a responder whose true latency is known, and finds how far this host's figures are from it.
          Without one, every figure is an upper bound.
        </p>
        <Fields fields={fields} form={form} />
      </SetUp>
      <section class="work">
        {task.now.state === 'failed' && <Notice tone="bad">{task.now.message}</Notice>}
        {body()}
      </section>
    </div>
  );
}
