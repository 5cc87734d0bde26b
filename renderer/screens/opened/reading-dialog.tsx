import type { JSX } from 'preact';
import { IMPORT_POINTS } from '../../../engine/capture/choices.ts';
import { REFERENCE_POINT_WORDS } from '../../../engine/report/words.ts';
import { type AnalyzeOptions, analyzeOptionsSchema } from '../../../main/jobs/analyze-options.ts';
import { Button } from '../../components/button.tsx';
import { Dialog } from '../../components/dialog.tsx';
import { Notice } from '../../components/states.tsx';
import { CommandLine, Fields, Group } from '../../form/fields.tsx';
import { choicesOf, type FieldSpec, number, text, valuesOf } from '../../form/model.ts';
import { formOf, submitting, useDraft } from '../../form/use-form.ts';

const PATHS: FieldSpec = { path: 'paths', flag: '', label: 'Files', kind: 'several' };
const PAIR: FieldSpec = {
  path: 'pair',
  flag: '--pair',
  label: "The two files are the caller's and the agent's side of one call",
  kind: 'check',
};
const NAME = text('choices.name', '--name', "Agent's name");
const FOREIGN: readonly FieldSpec[] = [
  text('choices.caller', '--caller', 'Caller', 'an address, left or right'),
  {
    path: 'choices.reference_point',
    flag: '--reference-point',
    label: 'Made by',
    kind: 'choice',
    placeholder: 'not stated',
    choices: IMPORT_POINTS.map((value) => ({ value, title: REFERENCE_POINT_WORDS[value].label })),
  },
  {
    path: 'choices.captured_at',
    flag: '--captured-at',
    label: 'At the side of',
    kind: 'choice',
    placeholder: 'not stated',
    choices: choicesOf(['caller', 'agent']),
  },
  { path: 'choices.swap', flag: '--swap', label: 'Take the other side for the caller', kind: 'check' },
  {
    path: 'choices.payload_types',
    flag: '--payload-type',
    label: 'Payload types that no SDP names',
    kind: 'pairs',
    placeholder: '96=opus',
  },
];
const DECLARATION: readonly FieldSpec[] = [
  number('choices.declaration.offset_ms', '--offset', 'Offset (ms)'),
  number('choices.declaration.uncertainty_ms', '--uncertainty', 'Its uncertainty (ms)'),
  {
    ...text('choices.declaration.evidence', '--evidence', 'Evidence for it'),
    hint: 'What the reference point adds is taken out of each figure, which is then marked as declared.',
    wide: true,
  },
];
const TRACE: readonly FieldSpec[] = [
  { path: 'joins', flag: '--trace', label: 'Traces to join', kind: 'lines', placeholder: 'none' },
  number('trace.clockOffsetMs', '--clock-offset', "The trace's clock less the run's (ms)", 'found from the turns'),
  number('trace.retryTimeoutMs', '--retry-timeout', "The agent's timeout for a model (ms)", 'not known'),
];

interface ReadingDialogProps {
  readonly options: AnalyzeOptions;
  /** A live run knows its caller and its reference point. */
  readonly isLive: boolean;
  readonly onChange: (options: AnalyzeOptions) => void;
  readonly onClose: () => void;
}

/** What the user knows about a file that the file does not say: the options of `analyze`. */
export function ReadingDialog({ options, isLive, onChange, onClose }: ReadingDialogProps): JSX.Element {
  const pair = options.paths.length === 2 ? [PAIR] : [];
  const sides = [NAME, ...(isLive ? [] : [...FOREIGN, ...pair])];
  const fields = [PATHS, ...sides, ...DECLARATION, ...TRACE];
  const form = formOf(useDraft(valuesOf(fields, options)), fields, analyzeOptionsSchema);
  function apply(chosen: AnalyzeOptions): void {
    onClose();
    onChange({ ...chosen, paths: options.paths });
  }
  return (
    <Dialog title="How to read it" onClose={onClose}>
      <form class="stack" onSubmit={submitting(form, apply)}>
        <Fields fields={sides} form={form} />
        <Group title="Declared offset" fields={DECLARATION} form={form} />
        <Group title="Trace" fields={TRACE} form={form} />
        {form.faults[''] && <Notice tone="bad">{form.faults['']}</Notice>}
        <CommandLine command={form.command('analyze')} />
        <div class="row actions">
          <Button kind="primary" type="submit">
            Analyse again
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
