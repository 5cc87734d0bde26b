import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { type ResponderInput, responderOptionsSchema } from '../../../calibration/responder/options.ts';
import type { ResponderEvent } from '../../../calibration/responder/responder.ts';
import { figure } from '../../../engine/report/words.ts';
import { perform, shell } from '../../app/bridge.ts';
import { attempt } from '../../app/state.ts';
import { useTask } from '../../app/use-task.ts';
import { Button } from '../../components/button.tsx';
import { type Column, DataTable } from '../../components/data-table.tsx';
import { Empty, Failure, Notice } from '../../components/states.tsx';
import { Fields, Group } from '../../form/fields.tsx';
import { SetUp } from '../../form/set-up.tsx';
import { formOf, useDraft } from '../../form/use-form.ts';
import { mainFields, sectionsOf } from './responder-fields.ts';

interface Deed {
  readonly call: number;
  readonly turn: number;
  readonly did: 'answered' | 'stopped';
  readonly programmed_ms: number;
  readonly sent_ms: number;
}

const MOST_KEPT = 10_000;

const COLUMNS: readonly Column<Deed>[] = [
  { title: 'Call', width: 60, numeric: true, cell: ({ call }) => call },
  { title: 'Turn', width: 60, numeric: true, cell: ({ turn }) => turn },
  { title: 'Programmed, ms', width: 140, numeric: true, cell: ({ programmed_ms }) => figure(programmed_ms) },
  { title: 'True, ms', width: 120, numeric: true, cell: ({ sent_ms }) => figure(sent_ms, 'estimate', 3) },
  { title: 'Until it', cell: ({ did }) => did },
];

function deedsOf(event: ResponderEvent): Deed[] {
  if (event.type === 'listening') return [];
  if (event.type === 'truth') return [{ ...event.truth, did: 'answered' }];
  return [{ ...event.stop, programmed_ms: event.stop.programmed_stop_ms, did: 'stopped' }];
}

/** The reference responder, for a caller somewhere else to measure. */
export function ResponderScreen(): JSX.Element {
  const draft = useDraft();
  const listen = String(draft.values.listen ?? '').trim();
  const sections = sectionsOf(listen);
  const fields = [...mainFields(listen), ...sections.flatMap((section) => section.fields)];
  const form = formOf(draft, fields, responderOptionsSchema);
  const task = useTask<void>('responder');
  const [listening, setListening] = useState<Extract<ResponderEvent, { type: 'listening' }>>();
  const [deeds, setDeeds] = useState<readonly Deed[]>([]);

  function progress(events: readonly ResponderEvent[]): void {
    for (const event of events) if (event.type === 'listening') setListening(event);
    setDeeds((earlier) => [...events.flatMap(deedsOf).reverse(), ...earlier].slice(0, MOST_KEPT));
  }
  function start(options: ResponderInput): void {
    setListening(undefined);
    setDeeds([]);
    task.start('Responding', (signal) => perform('respond', options, { signal, progress }));
  }

  function body(): JSX.Element {
    if (task.now.state === 'failed') return <Failure title="The responder cannot run" detail={task.now.message} />;
    if (!task.isRunning && deeds.length === 0) {
      return (
        <Empty
          title="An agent whose latency is known"
          detail="Call it from another machine, or through a platform or a connector. What the caller measures beyond the true latency is what lies between them."
        />
      );
    }
    const state = listening ? `Listening at ${listening.address}` : 'Starting';
    return (
      <section class="work" aria-label="Calls taken">
        <div class="toolbar">
          <strong class="clip" role="status">
            {task.isRunning ? state : 'Stopped'}
          </strong>
          {task.isRunning && listening && (
            <Button
              kind="quiet"
              icon="copy"
              label="Copy the address"
              onClick={() => attempt(() => shell('copy', listening.address))}
            />
          )}
        </div>
        {listening?.caveat && <Notice tone="warn">{listening.caveat}</Notice>}
        <DataTable label="True latencies" columns={COLUMNS} rows={deeds} onOpen={() => undefined} />
      </section>
    );
  }

  return (
    <div class="columns">
      <SetUp
        title="Responder"
        form={form}
        task={task}
        command={form.command('respond')}
        action="Take calls"
        onStart={start}
      >
        <Fields fields={mainFields(listen)} form={form} />
        {sections.map((section) => (
          <Group key={section.title} {...section} form={form} />
        ))}
      </SetUp>
      {body()}
    </div>
  );
}
