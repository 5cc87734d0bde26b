// A form is a table of fields. From what was typed it gives a job's options, their faults, and the same command.
import type * as z from 'zod';

export type Value = string | boolean | readonly string[];
export type Values = Readonly<Record<string, Value | undefined>>;

export interface FieldSpec {
  /** Where it goes in the job's options, such as `sip.user`. */
  readonly path: string;
  readonly label: string;
  /** The terminal's option. An empty one is a plain argument. */
  readonly flag: string;
  /** `lines` and `several` give a list, and `pairs` a record from lines of NAME=VALUE, by repeating the flag.
   * `numbers` gives a list from one value with commas. */
  readonly kind:
    | 'text'
    | 'number'
    | 'numbers'
    | 'check'
    | 'choice'
    | 'several'
    | 'lines'
    | 'pairs'
    | 'file'
    | 'folder'
    | 'range';
  /** The state of a check box when its flag is left out. */
  readonly checked?: boolean;
  readonly choices?: readonly {
    readonly value: string | number | boolean;
    readonly title: string;
    readonly flag?: string;
  }[];
  /** What applies when it is left empty. */
  readonly placeholder?: string;
  readonly hint?: string;
  readonly wide?: boolean;
  /** The titles of several choices are too long for the form, and show only under the pointer. */
  readonly brief?: boolean;
}

export function text(path: string, flag: string, label: string, placeholder?: string): FieldSpec {
  return { path, flag, label, placeholder, kind: 'text' };
}

export function number(path: string, flag: string, label: string, placeholder?: string): FieldSpec {
  return { path, flag, label, placeholder, kind: 'number' };
}

export function choicesOf(values: readonly (string | number)[]): FieldSpec['choices'] {
  return values.map((value) => ({ value, title: String(value) }));
}

/** A field as the terminal's words. None means that it is at its default. */
function wordsOf({ kind, checked = false }: FieldSpec, value: Value | undefined): readonly string[] {
  if (typeof value === 'boolean') return value === checked ? [] : [String(value)];
  const words =
    typeof value === 'string' ? (kind === 'lines' || kind === 'pairs' ? value.split('\n') : [value]) : (value ?? []);
  return words.map((word) => word.trim()).filter(Boolean);
}

function flagsOf(field: FieldSpec, word: string, quote: (word: string) => string): string[] {
  const own = field.kind === 'check' ? field.flag : field.choices?.find(({ value }) => String(value) === word)?.flag;
  return own ? [own] : [field.flag, quote(word)].filter(Boolean);
}

function optionOf(field: FieldSpec, words: readonly string[]): unknown {
  const [word] = words;
  switch (field.kind) {
    case 'number':
      return Number(word);
    case 'numbers':
      // A word among them is for the schema to judge.
      return word.split(',').flatMap((part) => (part.trim() ? [Number.isNaN(+part) ? part.trim() : +part] : []));
    case 'check':
      return word === 'true';
    case 'choice':
      return field.choices?.find(({ value }) => String(value) === word)?.value ?? word;
    case 'range': {
      const [first, ...last] = word.split(/[-–]/);
      return { first: Number(first), last: Number(last.join('-') || Number.NaN) };
    }
    case 'pairs':
      return Object.fromEntries(words.map((pair) => pair.split('=').map((part) => part.trim())));
    case 'lines':
    case 'several':
      return words;
    default:
      return word;
  }
}

function put(into: Record<string, unknown>, [key, ...deeper]: readonly string[], option: unknown): void {
  into[key] = deeper.length > 0 ? (into[key] ?? {}) : option;
  if (deeper.length > 0) put(into[key] as Record<string, unknown>, deeper, option);
}

export function optionsOf(fields: readonly FieldSpec[], values: Values): Record<string, unknown> {
  const options: Record<string, unknown> = {};
  for (const field of fields) {
    const words = wordsOf(field, values[field.path]);
    if (words.length === 0) continue;
    put(options, field.path.split('.'), optionOf(field, words));
  }
  return options;
}

/** The reverse of `optionsOf`, for filling the form from a saved target or a run file. */
export function valuesOf(fields: readonly FieldSpec[], options: object): Values {
  const entries = fields.map(({ path, kind }): [string, Value | undefined] => {
    const option = path.split('.').reduce<unknown>((from, key) => (from as Record<string, unknown>)?.[key], options);
    if (option === undefined) return [path, undefined];
    if (kind === 'check' || kind === 'several') return [path, option as Value];
    if (kind === 'lines') return [path, (option as string[]).join('\n')];
    if (kind === 'pairs')
      return [
        path,
        Object.entries(option as object)
          .map((pair) => pair.join('='))
          .join('\n'),
      ];
    return [path, kind === 'range' ? Object.values(option as object).join('-') : String(option)];
  });
  return Object.fromEntries(entries);
}

/** What has been set among some fields, in a few words. */
export function summaryOf(fields: readonly FieldSpec[], values: Values): string {
  return fields
    .flatMap((field) => {
      const words = wordsOf(field, values[field.path]);
      if (field.kind === 'several' || words.length === 0) return words;
      return flagsOf(field, words[0], (word) => word)
        .join(' ')
        .replace(/^--/, '');
    })
    .join(', ');
}

function inWords(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.input === undefined) return 'is needed';
  if (issue.code === 'invalid_type')
    return issue.expected === 'int' ? 'must be a whole number' : `must be a ${issue.expected}`;
  if (issue.code === 'too_small' && issue.origin === 'number') {
    return `must be ${issue.inclusive ? 'at least' : 'over'} ${issue.minimum}`;
  }
  return issue.code === 'too_big' && issue.origin === 'number' ? `must be at most ${issue.maximum}` : undefined;
}

/** The first fault of each field, by its path. One that belongs to no field is under the empty path. */
export function faultsOf(fields: readonly FieldSpec[], schema: z.ZodType, options: unknown): Record<string, string> {
  const faults: Record<string, string> = {};
  for (const { path, message } of schema.safeParse(options, { error: inWords }).error?.issues ?? []) {
    const field = fields.find((one) => `${path.join('.')}.`.startsWith(`${one.path}.`));
    faults[field?.path ?? ''] ??= message[0].toUpperCase() + message.slice(1);
  }
  return faults;
}

/** Quotes for a POSIX shell, or for PowerShell. */
function quoted(word: string, windows: boolean): string {
  if (/^[\w%+=:./-][\w@%+=:./-]*$/.test(word)) return word;
  return `'${windows ? word.replace(/['‘-‛]/g, '$&$&') : word.replaceAll("'", `'\\''`)}'`;
}

export function commandOf(command: string, fields: readonly FieldSpec[], values: Values, windows = false): string {
  const words = fields.flatMap((field) =>
    wordsOf(field, values[field.path]).flatMap((word) => flagsOf(field, word, (typed) => quoted(typed, windows))),
  );
  return ['turnscope', command, ...words].join(' ');
}
