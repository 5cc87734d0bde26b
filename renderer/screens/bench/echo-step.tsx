import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { echoSummary, markerLine } from '../../../calibration/echo/summary.ts';
import {
  type EchoEvent,
  type EchoOptions,
  type EchoPath,
  echoOptionsSchema,
} from '../../../main/jobs/device-options.ts';
import { perform } from '../../app/bridge.ts';
import { useTask } from '../../app/use-task.ts';
import { Blocks } from '../../components/blocks.tsx';
import { Panel } from '../../components/panel.tsx';
import { Busy, Empty } from '../../components/states.tsx';
import { Fields, Group } from '../../form/fields.tsx';
import { type FieldSpec, number, text } from '../../form/model.ts';
import { SetUp } from '../../form/set-up.tsx';
import { formOf, useDraft } from '../../form/use-form.ts';
import { lineOf } from '../measure/call-fields.ts';
import { SecretField } from '../measure/secret-field.tsx';
import { useAuthorise } from '../measure/use-authorise.tsx';
import { Work } from './step.tsx';

const OWN: readonly FieldSpec[] = [
  { ...text('target', '--echo', 'Echo service', 'sip:echo@example.com'), wide: true },
  number('repeats', '--repeats', 'Markers', '5'),
];

export function EchoStep(): JSX.Element {
  const draft = useDraft();
  const target = String(draft.values.target ?? '').trim();
  const line = lineOf(target);
  const fields = line.fields.filter(({ path }) => path.split('.')[0] in echoOptionsSchema.shape);
  const form = formOf(draft, [...OWN, ...fields], echoOptionsSchema);
  const task = useTask<EchoPath | undefined>('bench');
  const { confirm, dialog } = useAuthorise();
  const [latest, setLatest] = useState<EchoEvent>();

  function start(options: EchoOptions): void {
    setLatest(undefined);
    task.start('Timing an echo', async (signal) => {
      const authorised = await confirm(options);
      if (authorised === undefined || signal.aborted) return undefined;
      const progress = (events: readonly EchoEvent[]): void => setLatest(events.at(-1));
      return perform('echo', { ...options, authorised }, { signal, progress, secretsOf: target });
    });
  }

  function body(): JSX.Element {
    if (task.isRunning) return <Busy title={latest ? markerLine(latest) : 'Calling the echo service'} />;
    const path = task.now.state === 'done' && task.now.result;
    return path ? (
      <Panel title="Round trip">
        <Blocks blocks={echoSummary(path)} />
      </Panel>
    ) : (
      <Empty
        title="How much of the wait is the path?"
        detail="Later runs to the same host show its echo beside the agent's figure."
      />
    );
  }

  return (
    <>
      <SetUp
        title="Echo"
        form={form}
        task={task}
        command={form.command('calibrate')}
        action="Time the echo"
        onStart={start}
      >
        <p class="muted">Calls a service that sends all sound back, and times markers there and back.</p>
        <Fields fields={OWN} form={form} />
        <Group key={line.title} title={line.title} fields={fields} form={form}>
          {line.secret && <SecretField key={target} target={target} {...line.secret} />}
        </Group>
      </SetUp>
      <Work task={task}>{body()}</Work>
      {dialog}
    </>
  );
}
