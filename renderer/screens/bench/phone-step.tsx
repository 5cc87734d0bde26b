import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import {
  type BenchEvent,
  type BenchOptions,
  type BenchResult,
  benchOptionsSchema,
} from '../../../main/jobs/bench-options.ts';
import { perform } from '../../app/bridge.ts';
import { useTask } from '../../app/use-task.ts';
import { Fields, Group } from '../../form/fields.tsx';
import { type FieldSpec, number, text } from '../../form/model.ts';
import { SetUp } from '../../form/set-up.tsx';
import { formOf } from '../../form/use-form.ts';
import { CODEC, SIP } from '../measure/call-fields.ts';
import { SecretField } from '../measure/secret-field.tsx';
import { PhoneProgress, PhoneResult } from './phone-views.tsx';
import { type StepProps, WiringForm, Work, wiringFields } from './step.tsx';
import { Wiring } from './wiring.tsx';

const { listen: listenSchema, sip: sipSchema } = benchOptionsSchema.shape;
const USUAL_ADDRESS = listenSchema.parse(undefined);

const OWN: readonly FieldSpec[] = [
  {
    ...text('listen', '--listen', 'Listen at', USUAL_ADDRESS),
    hint: "For a phone on the network, give this machine's address there.",
    wide: true,
  },
  number('repeats', '--repeats', 'Markers each way', '5'),
  number('turns', '--turns', 'Turns to follow', '3'),
  { path: 'callPhone', flag: '--call', label: 'Ring the phone once it has registered', kind: 'check' },
];
const SIGNALLING: readonly FieldSpec[] = [
  { ...CODEC, placeholder: 'any' },
  ...SIP.filter(({ path }) => path.replace('sip.', '') in sipSchema.unwrap().shape),
];
const OUT: FieldSpec = { path: 'out', flag: '--out', label: 'Keep it in', kind: 'folder', placeholder: 'the library' };

export function PhoneStep({ draft, devices }: StepProps): JSX.Element {
  const form = formOf(draft, [...wiringFields(devices, ''), ...OWN, ...SIGNALLING, OUT], benchOptionsSchema);
  const task = useTask<BenchResult>('bench');
  const [events, setEvents] = useState<readonly BenchEvent[]>([]);
  const address = String(draft.values.listen ?? '').trim() || USUAL_ADDRESS;

  function start(options: BenchOptions): void {
    setEvents([]);
    const progress = (more: readonly BenchEvent[]): void => setEvents((earlier) => [...earlier, ...more]);
    task.start('Testing a phone', (signal) => perform('bench', options, { signal, progress, secretsOf: address }));
  }

  return (
    <>
      <SetUp
        title="Phone"
        form={form}
        task={task}
        command={form.command('bench')}
        action="Start the bench"
        onStart={start}
      >
        <p class="muted">
          Turnscope is the phone's SIP server and far end, and is wired to its audio. It times what the phone adds in
          each direction.
        </p>
        <Fields fields={OWN} form={form} />
        <WiringForm devices={devices} form={form} />
        <Group title="SIP" fields={SIGNALLING} form={form}>
          <SecretField key={address} target={address} label="Password" name="TURNSCOPE_SIP_PASSWORD" />
        </Group>
        <Group title="Result" fields={[OUT]} form={form} />
      </SetUp>
      <Work task={task}>
        {task.now.state === 'done' && <PhoneResult result={task.now.result} />}
        {task.isRunning && <PhoneProgress events={events} />}
        <Wiring far="phone" values={draft.values} />
      </Work>
    </>
  );
}
