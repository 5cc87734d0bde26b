import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { DEMO } from '../../../main/jobs/demo.ts';
import type { MeasureOptions } from '../../../main/jobs/measure-options.ts';
import { ask, perform } from '../../app/bridge.ts';
import { place } from '../../app/state.ts';
import { useStored, valueOr } from '../../app/use-stored.ts';
import { Choice } from '../../components/choice.tsx';
import { Empty, Failure } from '../../components/states.tsx';
import { valuesOf } from '../../form/model.ts';
import { SetUp } from '../../form/set-up.tsx';
import { formOf, useDraft } from '../../form/use-form.ts';
import { CallForm, callFields } from './call-form.tsx';
import { LiveView } from './live-view.tsx';
import { useSavedTargets } from './saved-targets.tsx';
import { LATENCY, TESTS } from './tests.ts';
import { useRun } from './use-run.ts';
import { Welcome } from './welcome.tsx';

const DEMO_VALUES = valuesOf(callFields({ target: DEMO.target }, LATENCY), DEMO);

export function MeasureScreen(): JSX.Element {
  const { task, live, dialog, start } = useRun('measure');
  const [test, setTest] = useState(LATENCY);
  const [isDemo, setIsDemo] = useState(false);
  const typed = useDraft({ target: 'reference' });
  const draft = isDemo && task.isRunning ? { ...typed, values: DEMO_VALUES } : typed;
  const form = formOf(draft, callFields(draft.values, test), test.schema);
  const saved = useSavedTargets(form, task.isRunning);
  const visible = place.use() === 'measure';
  const hasRuns = useStored(() => ask('hasRuns', undefined));

  function measure(options: MeasureOptions): void {
    setIsDemo(options === DEMO);
    start(test.doing, options, (checked, watch) => perform(test.job, checked, watch));
  }

  function body(): JSX.Element {
    if (task.isRunning) return <LiveView run={live} visible={visible} />;
    if (task.now.state === 'failed') return <Failure title="The run could not start" detail={task.now.message} />;
    if (test !== LATENCY) return <Empty title={test.title} detail={test.about} />;
    return <Welcome first={!valueOr(hasRuns, false)} onMeasure={task.blocked ? undefined : () => measure(DEMO)} />;
  }

  return (
    <div class="columns">
      <SetUp
        title="Measure"
        aside={saved.button}
        form={form}
        task={task}
        command={form.command(test.id)}
        action={test.action}
        onStart={measure}
      >
        <Choice label="Test" choices={TESTS} current={test} onChange={setTest} />
        <CallForm form={form} test={test} />
      </SetUp>
      {body()}
      {dialog}
      {saved.dialog}
    </div>
  );
}
