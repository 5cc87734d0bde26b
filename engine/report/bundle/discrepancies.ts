// Each place in which a stated report differs from the one that its captures give.

const LONGEST_VALUE = 60;

const isContainer = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null;
const member = (container: object, key: string): unknown =>
  Object.hasOwn(container, key) ? container[key as keyof object] : undefined;

/** It never walks a stranger's value, which may be nested without end. */
function shown(value: unknown): string {
  if (value === undefined) return 'nothing';
  if (isContainer(value)) return Array.isArray(value) ? 'a list' : 'an object';
  const text = JSON.stringify(value);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

/** Both are parsed JSON. A turn is named by its id, as in `measurements[c1t2].figure.ingress_ms`. */
export function* discrepancies(stated: unknown, derived: unknown, path = ''): Generator<string> {
  if (!isContainer(stated) || !isContainer(derived) || Array.isArray(stated) !== Array.isArray(derived)) {
    if (stated !== derived)
      yield `${path || 'The report'}: stated ${shown(stated)}, but the captures give ${shown(derived)}.`;
    return;
  }
  for (const key of new Set([...Object.keys(derived), ...Object.keys(stated)])) {
    const inside = member(derived, key);
    const id = isContainer(inside) && typeof inside.id === 'string' ? inside.id : key;
    const step = Array.isArray(derived) ? `[${id}]` : `${path && '.'}${key.slice(0, LONGEST_VALUE)}`;
    yield* discrepancies(member(stated, key), inside, path + step);
  }
}
