// Fills the form from a saved target or a run file, and saves it as either.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { MeasureOptions } from '../../../main/jobs/measure-options.ts';
import type { SavedTarget } from '../../../main/library/targets.ts';
import { ask, shell } from '../../app/bridge.ts';
import { storeChanged, toast } from '../../app/state.ts';
import { useStored, valueOr } from '../../app/use-stored.ts';
import { Button } from '../../components/button.tsx';
import { Dialog } from '../../components/dialog.tsx';
import { Field } from '../../components/field.tsx';
import { Notice } from '../../components/states.tsx';
import { messageOf } from '../../components/use-async.ts';
import { type FieldSpec, valuesOf } from '../../form/model.ts';
import type { Form } from '../../form/use-form.ts';
import { callFields } from './call-form.tsx';
import { LATENCY } from './tests.ts';

const RUN_FILES = [{ name: 'Run files', extensions: ['toml'] }];

/** The paths of the options that are set, and that no field shows. */
function unshown(options: object, fields: readonly FieldSpec[], prefix = ''): string[] {
  return Object.entries(options).flatMap(([key, value]) => {
    if (value === undefined || fields.some(({ path }) => path === prefix + key)) return [];
    return typeof value === 'object' && !Array.isArray(value) ? unshown(value, fields, `${key}.`) : prefix + key;
  });
}

async function fill(form: Form<unknown>, source: string): Promise<void> {
  const options = await ask('openSaved', source);
  const fields = callFields({ target: options.target }, LATENCY);
  const lost = unshown(options, fields);
  if (lost.length > 0) {
    throw new Error(
      `It sets ${lost.join(', ')}, which this form cannot. Give it to "turnscope measure" in a terminal.`,
    );
  }
  const cleared = Object.fromEntries(Object.keys(form.values).map((path) => [path, undefined]));
  form.change({ ...cleared, ...valuesOf(fields, options) });
}

function SavedDialog({ form, onClose }: { form: Form<MeasureOptions>; onClose: () => void }): JSX.Element {
  const targets = valueOr(
    useStored(() => ask('savedTargets', undefined)),
    [],
  );
  const [typed, setTyped] = useState('');
  const [fault, setFault] = useState<string>();
  const { options } = form;
  const name = typed.trim();
  const tried = (action: () => Promise<unknown>) => (): void => {
    setFault(undefined);
    action().then(storeChanged, (error) => setFault(messageOf(error)));
  };

  async function open(): Promise<void> {
    const [path] = await shell('chooseFiles', { title: 'Open a run file', filters: RUN_FILES });
    if (path) await fill(form, path).then(onClose);
  }

  async function save(where: { name: string } | { path: string }): Promise<void> {
    if (!options) return;
    await ask('save', { options, ...where });
    toast.set({
      tone: 'good',
      ...('path' in where ? { text: 'Saved.', reveal: where.path } : { text: `Saved as ${name}.` }),
    });
    onClose();
  }

  async function saveFile(): Promise<void> {
    const path = await shell('chooseDestination', { title: 'Save a run file', filters: RUN_FILES, name: 'run.toml' });
    if (path) await save({ path });
  }

  const saveNamed = tried(() => save({ name }));
  const row = (target: SavedTarget): JSX.Element => (
    <div key={target.name} class="row">
      <strong>{target.name}</strong>
      <span class={`grow ${'fault' in target ? 'small bad' : 'clip muted'}`}>
        {'fault' in target ? target.fault : target.options.target}
      </span>
      <Button label={`Use ${target.name}`} onClick={tried(() => fill(form, target.name).then(onClose))}>
        Use
      </Button>
      <Button
        kind="quiet"
        icon="trash"
        label={`Remove ${target.name}`}
        onClick={tried(() => ask('removeTarget', target.name))}
      />
    </div>
  );
  return (
    <Dialog title="Saved targets" onClose={onClose}>
      {targets.length > 0 ? (
        targets.map(row)
      ) : (
        <p class="muted">None is saved yet. A saved target keeps all that is set in the form, but never a password.</p>
      )}
      <Field
        label="Save the form under a name"
        error={options ? undefined : 'First put right what the form has marked.'}
      >
        <span class="row with-button">
          <input
            placeholder="support-line"
            value={typed}
            onInput={(event) => setTyped(event.currentTarget.value)}
            onKeyDown={({ key }) => key === 'Enter' && name && saveNamed()}
          />
          <Button kind="primary" disabled={!options || !name} onClick={saveNamed}>
            {targets.some((target) => target.name === name.toLowerCase()) ? 'Replace' : 'Save'}
          </Button>
        </span>
      </Field>
      {fault && <Notice tone="bad">{fault}</Notice>}
      <div class="row actions">
        <Button icon="folder" onClick={tried(open)}>
          Open a run file…
        </Button>
        <Button icon="download" disabled={!options} onClick={tried(saveFile)}>
          Save as a run file…
        </Button>
      </div>
    </Dialog>
  );
}

/** The dialog stands outside the form, whose fields it would otherwise join. */
export function useSavedTargets(
  form: Form<MeasureOptions>,
  disabled: boolean,
): { button: JSX.Element; dialog: JSX.Element | false } {
  const [isOpen, setIsOpen] = useState(false);
  return {
    button: (
      <Button icon="list" title="Saved targets and run files" disabled={disabled} onClick={() => setIsOpen(true)}>
        Saved…
      </Button>
    ),
    dialog: isOpen && <SavedDialog form={form} onClose={() => setIsOpen(false)} />,
  };
}
