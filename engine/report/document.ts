// What a summary says, apart from how it looks. The terminal, Markdown and the window each lay these out.
// Every string is plain text, never markup.

export type Tone = 'good' | 'bad' | 'caution' | 'quiet' | 'strong';

export type Block =
  | { readonly type: 'title' | 'heading'; readonly text: string }
  | { readonly type: 'text'; readonly text: string; readonly tone?: Tone }
  /** Columns from `firstFigure` on (by default all but the first) hold figures, and align right. */
  | {
      readonly type: 'table';
      readonly head: readonly string[];
      readonly rows: readonly (readonly string[])[];
      readonly firstFigure?: number;
    }
  | { readonly type: 'facts'; readonly facts: readonly Fact[] };

export type Fact = readonly [label: string, value: string, tone?: Tone];

export const title = (text: string): Block => ({ type: 'title', text });
export const text = (words: string, tone?: Tone): Block => ({ type: 'text', text: words, tone });

/** A heading and what stands under it, or nothing where nothing does. */
export function section(heading: string, blocks: readonly Block[]): Block[] {
  return blocks.length > 0 ? [{ type: 'heading', text: heading }, ...blocks] : [];
}

export function table(head: readonly string[], rows: readonly (readonly string[])[], firstFigure?: number): Block[] {
  return rows.length > 0 ? [{ type: 'table', head, rows, firstFigure }] : [];
}

/** Facts without a value are left out. */
export function facts(all: readonly (readonly [label: string, value: string | undefined, tone?: Tone])[]): Block[] {
  const known = all.filter((fact): fact is Fact => Boolean(fact[1]));
  return known.length > 0 ? [{ type: 'facts', facts: known }] : [];
}
