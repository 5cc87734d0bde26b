import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { measureOptionsSchema } from '../../../main/jobs/measure-options.ts';
import { ask, perform } from '../../app/bridge.ts';
import { place } from '../../app/state.ts';
import { useStored } from '../../app/use-stored.ts';
import { Failure } from '../../components/states.tsx';
import { Fields } from '../../form/fields.tsx';
import { SetUp } from '../../form/set-up.tsx';
import { formOf, useDraft } from '../../form/use-form.ts';
import { CALLS, SIP, TARGET } from './call-fields.ts';
import { useRun } from './use-run.ts';
import { Welcome } from './welcome.tsx';
export function MeasureScreen(): JSX.Element {
  const form = formOf(useDraft({ target: 'reference' }), [TARGET, CALLS], measureOptionsSchema);
  const { task } = useRun('measure');
  return (
    <div class="columns">
      <SetUp
        title="Measure"
        form={form}
        task={task}
        command={form.command('measure')}
        action="Measure"
        onStart={() => {}}
      >
        <Fields form={form} fields={[TARGET, CALLS, ...SIP]} />
      </SetUp>
      <Welcome first onMeasure={() => {}} />
    </div>
  );
}
