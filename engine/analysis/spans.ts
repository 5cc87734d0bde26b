/** The samples from `from` up to, but without, `to`. Lists of spans are in order and never overlap. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

export function lengthOf({ from, to }: Span): number {
  return to - from;
}

/** Joins the spans that are less than `gap` samples apart. */
export function joined(spans: Iterable<Span>, gap: number): Span[] {
  const result: Span[] = [];
  for (const span of spans) {
    const last = result.at(-1);
    if (last && span.from - last.to < gap)
      result[result.length - 1] = { from: last.from, to: Math.max(last.to, span.to) };
    else result.push(span);
  }
  return result;
}

/** The parts of `whole` that are at least `guard` samples from all of `spans`. */
export function awayFrom(spans: Iterable<Span>, guard: number, whole: Span): Span[] {
  const result: Span[] = [];
  let from = whole.from;
  for (const span of spans) {
    result.push({ from, to: Math.min(whole.to, span.from - guard) });
    from = Math.max(from, span.to + guard);
  }
  result.push({ from, to: whole.to });
  return result.filter((span) => lengthOf(span) > 0);
}

/** The part of a span that lies inside `whole`. */
export function clipped({ from, to }: Span, whole: Span): Span {
  return { from: Math.max(from, whole.from), to: Math.min(to, whole.to) };
}

/** The parts of `spans` that lie inside `whole`. */
export function within(spans: readonly Span[], whole: Span): Span[] {
  return spans
    .filter(({ from, to }) => to > whole.from && from < whole.to)
    .map((span) => clipped(span, whole))
    .filter((span) => lengthOf(span) > 0);
}
