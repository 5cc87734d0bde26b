import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import * as z from 'zod';
import { checkSummary } from '../../../engine/report/check/summary.ts';
import type { AnalyzeOptions } from '../../../main/jobs/analyze-options.ts';
import { ask, perform } from '../../app/bridge.ts';
import { Shared } from '../../app/shared-state.ts';
import { useStored, valueOr } from '../../app/use-stored.ts';
import { dateTime, runName } from '../../app/words.ts';
import { Blocks } from '../../components/blocks.tsx';
import { Button } from '../../components/button.tsx';
import { Dialog } from '../../components/dialog.tsx';
import { Busy, Notice } from '../../components/states.tsx';
import { useAsync } from '../../components/use-async.ts';
import { Fields } from '../../form/fields.tsx';
import type { FieldSpec, Values } from '../../form/model.ts';
import { formOf, submitting, useDraft } from '../../form/use-form.ts';

const formSchema = z.object({ policy: z.string(), run: z.string().optional(), file: z.string().optional() });
type Choice = z.input<typeof formSchema>;

const POLICY: FieldSpec = { path: 'policy', flag: '--policy', label: 'Policy (TOML)', kind: 'file' };
const FILE: FieldSpec = { path: 'file', flag: '--baseline', label: 'Or a report or bundle as baseline', kind: 'file' };

const lastValues = new Shared<Values>({});

function Outcome({ source, choice }: { source: AnalyzeOptions; choice: Choice }): JSX.Element {
  const { policy, run, file = run } = choice;
  const checked = useAsync(
    () => perform('check', { source, policy, baseline: file ? { paths: [file] } : undefined }),
    [choice],
  );
  if (checked.state === 'busy') return <Busy title="Checking" />;
  if (checked.state === 'failed') return <Notice tone="bad">{checked.message}</Notice>;
  return <Blocks blocks={checkSummary(checked.value).slice(1)} />;
}

/** Holds what is open to a policy, as `check` does in CI. */
export function CheckDialog({ source, onClose }: { source: AnalyzeOptions; onClose: () => void }): JSX.Element {
  const runs = valueOr(
    useStored(() => ask('listRuns', undefined)),
    [],
  ).filter(({ folder }) => !source.paths.includes(folder));
  const draft = useDraft(lastValues.get());
  const baseline: FieldSpec = {
    path: 'run',
    flag: '--baseline',
    label: 'Baseline run',
    kind: 'choice',
    placeholder: 'none',
    choices: runs.map((run) => ({
      value: run.folder,
      title: `${runName(run)}, ${dateTime(run.head?.started_unix_ms ?? 0)}`,
    })),
    wide: true,
  };
  const fields = [POLICY, baseline, ...(draft.values.run ? [] : [FILE])];
  const form = formOf(draft, fields, formSchema);
  const [choice, setChoice] = useState<Choice>();
  const submit = submitting(form, (chosen) => {
    lastValues.set({ policy: chosen.policy });
    setChoice({ ...chosen });
  });
  return (
    <Dialog title="Check against a policy" onClose={onClose}>
      <form class="stack" onSubmit={submit} onInput={() => setChoice(undefined)}>
        <Fields fields={fields} form={form} />
        <div class="row actions">
          <Button kind="primary" type="submit">
            Check
          </Button>
        </div>
      </form>
      {choice && <Outcome source={source} choice={choice} />}
    </Dialog>
  );
}
