// What the steps of the bench share: the interface that they are about, and their layout.
import type { ComponentChildren, JSX } from 'preact';
import type { ListedDevice } from '../../../main/jobs/device-options.ts';
import type { Task } from '../../app/use-task.ts';
import { Notice } from '../../components/states.tsx';
import { Fields, Group } from '../../form/fields.tsx';
import type { FieldSpec } from '../../form/model.ts';
import type { Draft, Form } from '../../form/use-form.ts';
import { AIR, CHANNELS, DRIVER, deviceChoices } from './device-fields.ts';

export interface StepProps {
  /** One for all steps, so that the interface is chosen once. */
  readonly draft: Draft;
  readonly devices: readonly ListedDevice[];
  readonly inView: boolean;
}

/** `flag` is the one under which the step's command takes the device. */
export function wiringFields(devices: readonly ListedDevice[], flag: string): FieldSpec[] {
  return [...deviceChoices(devices, flag), ...CHANNELS, ...AIR, ...DRIVER];
}

export function WiringForm({ devices, form }: Pick<StepProps, 'devices'> & { form: Form<unknown> }): JSX.Element {
  const [output, input] = deviceChoices(devices, '');
  return (
    <>
      <Fields fields={[output, ...CHANNELS]} form={form} />
      <Group title="Loudspeaker and microphone" fields={[input, ...AIR]} form={form} />
      <Group title="Driver" fields={DRIVER} form={form} />
    </>
  );
}

/** The side of a step that shows what happens, under any failure of its task. */
export function Work({ task, children }: { task: Task<unknown>; children: ComponentChildren }): JSX.Element {
  return (
    <section class="work">
      {task.now.state === 'failed' && <Notice tone="bad">{task.now.message}</Notice>}
      <div class="stack scroll grow">{children}</div>
    </section>
  );
}
