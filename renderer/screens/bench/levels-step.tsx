import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { ratesText } from '../../../engine/lines/device/rates.ts';
import {
  type LevelsEvent,
  type ListedDevice,
  type MeterOptions,
  meterOptionsSchema,
} from '../../../main/jobs/device-options.ts';
import { perform } from '../../app/bridge.ts';
import { running } from '../../app/state.ts';
import { useTask } from '../../app/use-task.ts';
import type { Column } from '../../components/data-table.tsx';
import { Panel } from '../../components/panel.tsx';
import { PlainTable } from '../../components/plain-table.tsx';
import { Fields } from '../../form/fields.tsx';
import type { FieldSpec } from '../../form/model.ts';
import { SetUp } from '../../form/set-up.tsx';
import { formOf } from '../../form/use-form.ts';
import { Meters } from './meters.tsx';
import { type StepProps, WiringForm, Work, wiringFields } from './step.tsx';
import { Wiring } from './wiring.tsx';

const TEST_SOUND: FieldSpec = { path: 'testSound', flag: '', label: 'Play noise on the outputs', kind: 'check' };

const DEVICES: readonly Column<ListedDevice>[] = [
  { title: 'Name', cell: ({ name }) => name },
  { title: 'Host API', cell: ({ host_api }) => host_api },
  { title: 'Inputs', numeric: true, cell: ({ input_channels }) => input_channels },
  { title: 'Outputs', numeric: true, cell: ({ output_channels }) => output_channels },
  { title: 'kHz (* default)', numeric: true, cell: ratesText },
];

export function LevelsStep({ draft, devices, inView }: StepProps): JSX.Element {
  const form = formOf(draft, [...wiringFields(devices, ''), TEST_SOUND], meterOptionsSchema);
  const task = useTask<void>('bench');
  const [levels, setLevels] = useState<LevelsEvent>();
  // The meters hold the device and may play noise, so they stop when nobody looks.
  useEffect(() => void (!inView && task.isRunning && running.get()?.stop()), [inView]);

  function start(options: MeterOptions): void {
    setLevels(undefined);
    task.start('Metering', (signal) =>
      perform('meter', options, { signal, progress: (events) => setLevels(events.at(-1)) }),
    );
  }

  return (
    <>
      <SetUp title="Levels" form={form} task={task} command="turnscope devices" action="Show levels" onStart={start}>
        <p class="muted">
          Choose the interface, wire it as in the picture, and set its gain so that the noise is well clear of both
          silence and clipping.
        </p>
        <Fields fields={[TEST_SOUND]} form={form} />
        <WiringForm devices={devices} form={form} />
      </SetUp>
      <Work task={task}>
        <Wiring far="loop" values={draft.values} />
        {task.isRunning && <Meters levels={levels} />}
        {devices.length > 0 && (
          <Panel title="Audio devices">
            <PlainTable columns={DEVICES} rows={devices} />
          </Panel>
        )}
      </Work>
    </>
  );
}
