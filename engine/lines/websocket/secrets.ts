import { parsed } from '../../json-fields.ts';

const BLANK = 'REDACTED';
/** Any other value in a query may be a key, under whatever name. */
const PUBLIC_PARAMETERS = ['model', 'deployment', 'api-version', 'intent', 'include_events'];
const SECRET_NAME = /secret|passw|authori[sz]ation|credential|signature|headers|key$|token$/i;
/** A shorter value is too common a text to blank wherever it stands. */
const SHORTEST_SECRET = 6;

/** A URL that is fit to store and show. */
export function withoutSecrets(text: string): string {
  const url = new URL(text);
  const query = Array.from(url.searchParams, ([name, value]) => {
    if (value === '') return BLANK;
    return new URLSearchParams({ [name]: PUBLIC_PARAMETERS.includes(name) ? value : BLANK }).toString();
  });
  return `${url.protocol}//${url.host}${url.pathname}${query.length > 0 ? '?' : ''}${query.join('&')}`;
}

/** What a URL holds that `withoutSecrets` leaves out. */
export function secretsIn(url: URL): string[] {
  const hidden = [...url.searchParams].filter(([name]) => !PUBLIC_PARAMETERS.includes(name));
  return [url.password, ...hidden.map(([name, value]) => value || name)];
}

export function blankText(text: string, secrets: readonly string[]): string {
  return secrets.reduce(
    (rest, secret) => (secret.length < SHORTEST_SECRET ? rest : rest.replaceAll(secret, BLANK)),
    text,
  );
}

/** A message without the secrets that are known, or the members whose names say that they are one. */
export function blankMessage(text: string, secrets: readonly string[]): string {
  const value = parsed(text);
  if (typeof value !== 'object') return blankText(text, secrets);
  const blank = (name: string, member: unknown): unknown => {
    if (member !== null && SECRET_NAME.test(name)) return BLANK;
    const isKind = name === 'type' || name === 'event';
    return typeof member === 'string' && !isKind ? blankText(member, secrets) : member;
  };
  try {
    return JSON.stringify(value, blank);
  } catch {
    // Nested too deeply to search.
    return BLANK;
  }
}
