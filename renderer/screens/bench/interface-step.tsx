import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { interfaceSummary } from '../../../calibration/device/summary.ts';
import { durationMs } from '../../../engine/time.ts';
import {
  type CalibrateDeviceOptions,
  calibrateDeviceOptionsSchema,
  type InterfaceCalibration,
  type LevelsEvent,
} from '../../../main/jobs/device-options.ts';
import { ask, perform } from '../../app/bridge.ts';
import { useStored, valueOr } from '../../app/use-stored.ts';
import { useTask } from '../../app/use-task.ts';
import { dateTime } from '../../app/words.ts';
import { Blocks } from '../../components/blocks.tsx';
import { Chart, type Series } from '../../components/chart.tsx';
import { Panel } from '../../components/panel.tsx';
import { SetUp } from '../../form/set-up.tsx';
import { formOf } from '../../form/use-form.ts';
import { Meters } from './meters.tsx';
import { type StepProps, WiringForm, Work, wiringFields } from './step.tsx';
import { Wiring } from './wiring.tsx';

function Found({ calibration }: { calibration: InterfaceCalibration }): JSX.Element {
  const series = useMemo((): Series[] => {
    const { start_ms, values } = calibration.impulse_response;
    const points = values.map((y, at) => ({ x: start_ms + durationMs(at, calibration.sample_rate_hz), y }));
    return [{ name: 'Response', colour: 'ingress', as: 'line', points }];
  }, [calibration]);
  return (
    <div class="panels">
      <Panel title="Calibration" aside={<span class="small muted">{dateTime(calibration.measured_unix_ms)}</span>}>
        <Blocks blocks={interfaceSummary(calibration)} />
      </Panel>
      <Chart
        title="Impulse response"
        series={series}
        x={{ title: 'From the round trip (ms)', tight: true }}
        y={{ title: 'Share of the peak' }}
      />
    </div>
  );
}

export function InterfaceStep({ draft, devices }: StepProps): JSX.Element {
  const form = formOf(draft, wiringFields(devices, '--device'), calibrateDeviceOptionsSchema);
  const task = useTask<InterfaceCalibration>('bench');
  const [levels, setLevels] = useState<LevelsEvent>();
  const [openings, setOpenings] = useState({ done: 0, total: 1 });
  const stored = useStored(() => ask('interfaceCalibrations', undefined));
  const latest = valueOr(stored, []).find(({ output, host_api }) =>
    [output, `${output} [${host_api}]`].includes(String(draft.values.name)),
  );

  function start(options: CalibrateDeviceOptions): void {
    setLevels(undefined);
    setOpenings({ done: 0, total: 1 });
    task.start('Calibrating', (signal) =>
      perform('calibrateDevice', options, {
        signal,
        progress(events) {
          for (const event of events) event.type === 'levels' ? setLevels(event) : setOpenings(event);
        },
      }),
    );
  }

  return (
    <>
      <SetUp
        title="Interface"
        form={form}
        task={task}
        command={form.command('calibrate')}
        action="Calibrate"
        onStart={start}
      >
        <p class="muted">
          Noise goes round the loop, and its delay is found to a fraction of a sample. Runs without a reference channel
          subtract it. Without either, every figure is an upper bound.
        </p>
        <WiringForm devices={devices} form={form} />
      </SetUp>
      <Work task={task}>
        {task.isRunning ? (
          <>
            <progress aria-label="Openings done" max={openings.total} value={openings.done} />
            <Meters levels={levels} />
          </>
        ) : (
          latest && <Found calibration={latest} />
        )}
        <Wiring far="loop" values={draft.values} />
      </Work>
    </>
  );
}
