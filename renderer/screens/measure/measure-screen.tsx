import type { JSX } from 'preact';
import { DEMO } from '../../../main/jobs/demo.ts';
import { type MeasureOptions, measureOptionsSchema } from '../../../main/jobs/measure-options.ts';
import { ask, perform } from '../../app/bridge.ts';
import { place } from '../../app/state.ts';
import { useStored, valueOr } from '../../app/use-stored.ts';
import { Failure } from '../../components/states.tsx';
import { SetUp } from '../../form/set-up.tsx';
import { formOf, useDraft } from '../../form/use-form.ts';
import { AT_ONCE, CALLS, TURNS } from './call-fields.ts';
import { CallForm, callFields } from './call-form.tsx';
import { LiveView } from './live-view.tsx';
import { useRun } from './use-run.ts';
import { Welcome } from './welcome.tsx';

const OWN = [CALLS, TURNS, AT_ONCE];

export function MeasureScreen(): JSX.Element {
  const draft = useDraft({ target: 'reference' });
  const form = formOf(draft, callFields(draft.values, OWN), measureOptionsSchema);
  const { task, live, dialog, start } = useRun('measure');
  const visible = place.use() === 'measure';
  const hasRuns = useStored(() => ask('hasRuns', undefined));
  const measure = (options: MeasureOptions): void =>
    start('Measuring', options, (checked, watch) => perform('measure', checked, watch));

  function body(): JSX.Element {
    if (task.isRunning) return <LiveView run={live} visible={visible} />;
    if (task.now.state === 'failed') return <Failure title="The run could not start" detail={task.now.message} />;
    return <Welcome first={!valueOr(hasRuns, false)} onMeasure={task.blocked ? undefined : () => measure(DEMO)} />;
  }

  return (
    <div class="columns">
      <SetUp
        title="Measure"
        form={form}
        task={task}
        command={form.command('measure')}
        action="Measure"
        onStart={measure}
      >
        <CallForm form={form} own={OWN} />
      </SetUp>
      {body()}
      {dialog}
    </div>
  );
}
