// The fields that every job which places calls shares. They depend on the kind of target.
import type { JSX } from 'preact';
import { ask } from '../../app/bridge.ts';
import { useStored, valueOr } from '../../app/use-stored.ts';
import { Fields, Group } from '../../form/fields.tsx';
import type { FieldSpec, Values } from '../../form/model.ts';
import type { Form } from '../../form/use-form.ts';
import { lineOf, NETWORK, REPORT, STIMULI, TARGET, TIMING } from './call-fields.ts';
import { SecretField } from './secret-field.tsx';

const targetOf = (values: Values): string => String(values.target ?? '').trim();

/** All that counts for this target, with a job's `own` fields, in the order of the command. */
export function callFields(values: Values, own: readonly FieldSpec[]): FieldSpec[] {
  const line = lineOf(targetOf(values));
  return [TARGET, ...own, STIMULI, ...(line.hasProfiles ? NETWORK : []), ...line.fields, ...TIMING, ...REPORT];
}

export function CallForm({ form, own }: { form: Form<unknown>; own: readonly FieldSpec[] }): JSX.Element {
  const target = targetOf(form.values);
  const line = lineOf(target);
  const library = valueOr(
    useStored(() => ask('listStimuli', {})),
    [],
  );
  const stimuli = { ...STIMULI, choices: library.map(({ id, text }) => ({ value: id, title: text ?? id })) };
  return (
    <>
      <Fields fields={[TARGET, ...own]} form={form} />
      <Group title="Stimuli" fields={[stimuli]} form={form} />
      {line.hasProfiles && <Group title="Network" fields={NETWORK} form={form} />}
      <Group key={line.title} title={line.title} fields={line.fields} form={form}>
        {line.secret && <SecretField key={target} target={target} {...line.secret} />}
      </Group>
      <Group title="Timing" fields={TIMING} form={form} />
      <Group title="Report" fields={REPORT} form={form} />
    </>
  );
}
