// The fields of a job that places calls. They depend on the test, and on the kind of target.
import type { JSX } from 'preact';
import { ask } from '../../app/bridge.ts';
import { useStored, valueOr } from '../../app/use-stored.ts';
import { useAsync } from '../../components/use-async.ts';
import { Fields, Section } from '../../form/fields.tsx';
import type { FieldSpec, Values } from '../../form/model.ts';
import type { Form } from '../../form/use-form.ts';
import { lineOf, NETWORK, REPORT, STIMULI, TARGET, TIMING } from './call-fields.ts';
import { SecretField } from './secret-field.tsx';
import { caseChoices, type Test } from './tests.ts';

const targetOf = (values: Values): string => String(values.target ?? '').trim();

function sectionsOf(values: Values, { section, unused = [] }: Test): { title: string; fields: FieldSpec[] }[] {
  const line = lineOf(targetOf(values));
  return [
    ...(section ? [section] : []),
    { title: 'Stimuli', fields: [STIMULI] },
    ...(line.hasProfiles ? [{ title: 'Network', fields: NETWORK }] : []),
    line,
    { title: 'Timing', fields: TIMING },
    { title: 'Report', fields: REPORT },
  ].map(({ title, fields }) => ({ title, fields: fields.filter(({ path }) => !unused.includes(path)) }));
}

/** All that counts for this test and target, in the order of the command. */
export function callFields(values: Values, test: Test): FieldSpec[] {
  return [TARGET, ...test.counts, ...sectionsOf(values, test).flatMap(({ fields }) => fields)];
}

export function CallForm({ form, test }: { form: Form<unknown>; test: Test }): JSX.Element {
  const target = targetOf(form.values);
  const line = lineOf(target);
  const library = useStored(() => ask('listStimuli', {}));
  const ofCases = useAsync(async () => (test.job === 'cases' ? caseChoices() : undefined), [test]);
  const listed: Record<string, FieldSpec['choices']> = {
    ...valueOr(ofCases, undefined),
    stimuli: valueOr(library, []).map(({ id, text }) => ({ value: id, title: text ?? id })),
  };
  return (
    <>
      <Fields fields={[TARGET]} form={form} />
      <Fields fields={test.counts} form={form} inOneRow />
      {sectionsOf(form.values, test).map(({ title, fields }) => {
        const shown = fields.map((field) => ({ ...field, choices: listed[field.path] ?? field.choices }));
        const secret = title === line.title && line.secret;
        // A password follows its user's name.
        const split = shown.findIndex(({ path }) => path === 'sip.user') + 1;
        return (
          <Section key={title} title={title} note={form.summary(shown)}>
            {split > 0 && <Fields fields={shown.slice(0, split)} form={form} />}
            {secret && <SecretField key={target} target={target} {...secret} />}
            <Fields fields={shown.slice(split)} form={form} />
          </Section>
        );
      })}
    </>
  );
}
