import type { ComponentChildren, JSX } from 'preact';
import { shell } from '../app/bridge.ts';
import { attempt, toast } from '../app/state.ts';
import { Button } from '../components/button.tsx';
import { Field } from '../components/field.tsx';
import { Icon } from '../components/icon.tsx';
import type { FieldSpec } from './model.ts';
import type { Form } from './use-form.ts';

interface ControlProps {
  readonly field: FieldSpec;
  readonly form: Form<unknown>;
}

function Several({ field: { path, label, choices = [], hint, brief }, form }: ControlProps): JSX.Element {
  const chosen = (form.values[path] ?? []) as readonly string[];
  const toggle = (value: string): void =>
    form.change({ [path]: chosen.includes(value) ? chosen.filter((other) => other !== value) : [...chosen, value] });
  const unlisted = chosen.filter((value) => !choices.some((choice) => choice.value === value));
  return (
    <fieldset class="field">
      <legend>{label}</legend>
      <div class={brief ? 'chips brief' : 'chips'}>
        {[...choices, ...unlisted.map((value) => ({ value, title: value }))].map(({ value, title }) => (
          <label key={value} title={title}>
            <input type="checkbox" checked={chosen.includes(String(value))} onChange={() => toggle(String(value))} />
            <span class="clip">{value}</span>
            {title !== value && !brief && <span class="clip small muted">{title}</span>}
          </label>
        ))}
      </div>
      {path in form.faults ? (
        <span class="small bad" role="alert">
          {form.faults[path]}
        </span>
      ) : (
        hint && <span class="small muted">{hint}</span>
      )}
    </fieldset>
  );
}

function Input({ field: { path, kind, label, choices, placeholder }, form }: ControlProps): JSX.Element {
  const shared = {
    value: String(form.values[path] ?? ''),
    'aria-invalid': path in form.faults,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => form.change({ [path]: currentTarget.value }),
  };
  if (kind === 'lines' || kind === 'pairs') return <textarea rows={2} placeholder={placeholder} {...shared} />;
  if (kind === 'choice') {
    return (
      <select {...shared}>
        <option value="">{placeholder}</option>
        {choices?.map(({ value, title }) => (
          <option key={value} value={String(value)}>
            {title}
          </option>
        ))}
      </select>
    );
  }
  const input = <input inputMode={kind === 'number' ? 'decimal' : 'text'} placeholder={placeholder} {...shared} />;
  const browse = async (): Promise<void> => {
    const [chosen] = await shell('chooseFiles', { title: label, folder: kind === 'folder' });
    if (chosen) form.change({ [path]: chosen });
  };
  return kind !== 'file' && kind !== 'folder' ? (
    input
  ) : (
    <span class="row with-button">
      {input}
      <Button icon="folder" label={`Browse for ${label.toLowerCase()}`} onClick={() => attempt(browse)} />
    </span>
  );
}

function Control({ field, form }: ControlProps): JSX.Element {
  const { path, kind, label, hint, checked = false } = field;
  if (kind === 'several') return <Several field={field} form={form} />;
  if (kind !== 'check') {
    return (
      <Field label={label} hint={hint} error={form.faults[path]}>
        <Input field={field} form={form} />
      </Field>
    );
  }
  return (
    <label class="row" title={hint}>
      <input
        type="checkbox"
        checked={Boolean(form.values[path] ?? checked)}
        onChange={(event) => form.change({ [path]: event.currentTarget.checked })}
      />
      {label}
    </label>
  );
}

const ALWAYS_WIDE = ['check', 'several', 'lines', 'pairs', 'file', 'folder'];

interface FieldsProps {
  readonly fields: readonly FieldSpec[];
  readonly form: Form<unknown>;
  readonly inOneRow?: boolean;
}

export function Fields({ fields, form, inOneRow }: FieldsProps): JSX.Element {
  return (
    <div class={inOneRow ? 'fields one-row' : 'fields'}>
      {fields.map((field) => (
        <div key={field.path} class={field.wide || ALWAYS_WIDE.includes(field.kind) ? 'wide' : ''}>
          <Control field={field} form={form} />
        </div>
      ))}
    </div>
  );
}

/** Fields that most runs leave alone. */
export function Section({
  title,
  note,
  children,
}: {
  title: string;
  note?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <details class="section">
      <summary>
        <Icon name="next" />
        {title}
        <span class="grow clip muted">{note}</span>
      </summary>
      <div class="stack">{children}</div>
    </details>
  );
}

interface GroupProps {
  readonly title: string;
  readonly fields: readonly FieldSpec[];
  readonly form: Form<unknown>;
  readonly children?: ComponentChildren;
}

/** A section of fields, which says what is set in it while it is shut. */
export function Group({ title, fields, form, children }: GroupProps): JSX.Element {
  return (
    <Section title={title} note={form.summary(fields)}>
      {children}
      <Fields fields={fields} form={form} />
    </Section>
  );
}

export function CommandLine({ command }: { command: string }): JSX.Element {
  const copy = async (): Promise<void> => {
    await shell('copy', command);
    toast.set({ tone: 'good', text: 'Copied the command.' });
  };
  return (
    <div class="command row">
      <code class="grow" title="The same in a terminal">
        {command.split(/(?<= )(?=--)/).map((part, at) => (
          <span key={at}>{part}</span>
        ))}
      </code>
      <Button kind="quiet" icon="copy" label="Copy the command" onClick={() => attempt(copy)} />
    </div>
  );
}
