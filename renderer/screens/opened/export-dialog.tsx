import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import * as z from 'zod';
import type { AnalyzeOptions } from '../../../main/jobs/analyze-options.ts';
import { EXPORT_FORMATS, type ExportFormat, exportOptionsSchema } from '../../../main/jobs/reports/options.ts';
import { ask, perform, shell } from '../../app/bridge.ts';
import { Shared } from '../../app/shared-state.ts';
import { attempt, toast } from '../../app/state.ts';
import { fileName } from '../../app/words.ts';
import { Button } from '../../components/button.tsx';
import { Dialog } from '../../components/dialog.tsx';
import { Notice } from '../../components/states.tsx';
import { messageOf } from '../../components/use-async.ts';
import { Fields } from '../../form/fields.tsx';
import { type FieldSpec, number, text, type Values } from '../../form/model.ts';
import { formOf, submitting, useDraft } from '../../form/use-form.ts';

const FORMATS = Object.keys(EXPORT_FORMATS) as ExportFormat[];
const titleOf = (format: ExportFormat): string => `${EXPORT_FORMATS[format]} (.${format})`;

const FORMAT: FieldSpec = {
  path: 'format',
  flag: '',
  label: 'Format',
  kind: 'choice',
  placeholder: titleOf('html'),
  choices: FORMATS.filter((format) => format !== 'html').map((value) => ({ value, title: titleOf(value) })),
  wide: true,
};
const OF_FORMAT: Partial<Record<string, FieldSpec>> = {
  html: { path: 'audio', flag: '--no-audio', label: 'Include the audio', kind: 'check', checked: true },
  wav: number('call', '--call', 'Call', 'all, in turn'),
};
const SIGNATURE: readonly FieldSpec[] = [
  { path: 'sign', flag: '--no-sign', label: 'Sign it with my key', kind: 'check', checked: true },
  text('statement.operator', '--operator', 'Operator'),
  text('statement.equipment', '--equipment', 'Equipment'),
  { ...text('statement.notes', '--notes', 'Notes'), wide: true },
];
const formSchema = exportOptionsSchema
  .omit({ source: true, files: true })
  .extend({ format: z.enum(FORMATS).optional() });

/** The next export starts from the last one's choices, but for those that were about one run. */
const lastValues = new Shared<Values>({});

async function copyPublicKey(): Promise<void> {
  await shell('copy', await ask('publicKey', undefined));
  toast.set({ tone: 'good', text: 'Copied your public key. Give it to readers by another way than the report.' });
}

interface ExportDialogProps {
  readonly source: AnalyzeOptions;
  readonly onClose: () => void;
}

export function ExportDialog({ source, onClose }: ExportDialogProps): JSX.Element {
  const draft = useDraft(lastValues.get());
  const fields = [FORMAT, OF_FORMAT[`${draft.values.format || 'html'}`] ?? [], SIGNATURE].flat();
  const form = formOf(draft, fields, formSchema);
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string>();

  async function save({ format = 'html', ...options }: z.input<typeof formSchema>): Promise<void> {
    const chosen = await shell('chooseDestination', {
      title: 'Export',
      filters: [{ name: EXPORT_FORMATS[format], extensions: [format] }],
      name: `${fileName(source.paths[0]).replace(/\.\w+$/, '')}-report.${format}`,
    });
    if (!chosen) return;
    setBusy(true);
    const file = chosen.toLowerCase().endsWith(`.${format}`) ? chosen : `${chosen}.${format}`;
    const { key_id } = await perform('exportReport', { ...options, source, files: [file] });
    lastValues.set({ ...draft.values, call: undefined, 'statement.notes': undefined });
    const signed = key_id ? ' Send its .minisig file with it.' : '';
    toast.set({ tone: 'good', text: `Exported ${fileName(file)}.${signed}`, reveal: file });
    onClose();
  }
  const submit = submitting(form, (options) => {
    setFailure(undefined);
    save(options)
      .catch((error) => setFailure(messageOf(error)))
      .finally(() => setBusy(false));
  });

  return (
    <Dialog title="Export" onClose={onClose}>
      <form class="stack" onSubmit={submit}>
        <Fields fields={fields} form={form} />
        {failure && <Notice tone="bad">{failure}</Notice>}
        <div class="row">
          <Button kind="quiet" icon="copy" onClick={() => attempt(copyPublicKey)}>
            Copy my public key
          </Button>
          <span class="grow" />
          <Button kind="primary" type="submit" disabled={busy}>
            {busy ? 'Exporting…' : 'Save as…'}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
