import { useState } from 'preact/hooks';
import type * as z from 'zod';
import { commandOf, type FieldSpec, faultsOf, optionsOf, summaryOf, type Values } from './model.ts';

export interface Draft {
  readonly values: Values;
  change(values: Values): void;
}

export interface Form<Options> extends Draft {
  readonly faults: Readonly<Record<string, string>>;
  /** The fields that are needed and have not been touched. They are not marked until the form is submitted. */
  readonly untouched: readonly string[];
  /** Undefined while any field is at fault. */
  readonly options: Options | undefined;
  command(name: string): string;
  summary(fields: readonly FieldSpec[]): string;
}

/** What the user has typed. Fields that are out of view keep their text, and count for nothing. */
export function useDraft(initial: Values = {}): Draft {
  const [values, setValues] = useState(initial);
  return { values, change: (changed) => setValues((earlier) => ({ ...earlier, ...changed })) };
}

export function formOf<Schema extends z.ZodType>(
  draft: Draft,
  fields: readonly FieldSpec[],
  schema: Schema,
): Form<z.input<Schema>> {
  const options = optionsOf(fields, draft.values);
  const faults = faultsOf(fields, schema, options);
  const untouched = Object.keys(faults).filter(
    (path) => faults[path] === 'Is needed' && path && draft.values[path] === undefined,
  );
  return {
    ...draft,
    faults: Object.fromEntries(Object.entries(faults).filter(([path]) => !untouched.includes(path))),
    untouched,
    options: Object.keys(faults).length === 0 ? (options as z.input<Schema>) : undefined,
    summary: (some) => summaryOf(some, draft.values),
    command: (name) => commandOf(name, fields, draft.values, navigator.userAgent.includes('Windows')),
  };
}

/** A form's submit handler. With a fault, it takes the user to the first field that has one. */
export function submitting<Options>(form: Form<Options>, start: (options: Options) => void): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    if (form.options !== undefined) return start(form.options);
    form.change(Object.fromEntries(form.untouched.map((path) => [path, ''])));
    requestAnimationFrame(() => {
      const field = (event.target as HTMLElement).querySelector<HTMLElement>('[aria-invalid="true"]');
      field?.closest('details')?.setAttribute('open', '');
      field?.focus();
    });
  };
}
