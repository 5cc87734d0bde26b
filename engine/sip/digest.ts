// Digest authentication (RFC 3261 §22, RFC 8760).
import { createHash, randomBytes } from 'node:crypto';
import { headerLines, type SipResponse } from './message.ts';

export interface Credentials {
  readonly user: string;
  readonly password: string;
}

export type DigestFields = Readonly<Record<string, string | undefined>>;

/** Strongest first. */
const HASHES = new Map([
  ['SHA-512-256', 'sha512-256'],
  ['SHA-256', 'sha256'],
  ['MD5', 'md5'],
]);

export function digestFields(value: string): DigestFields {
  const pairs = /^Digest\s/i.test(value) ? [...value.matchAll(/\b(\w+)\s*=\s*(?:"((?:\\.|[^"\\])*)"|([^\s,]+))/g)] : [];
  return Object.fromEntries(
    pairs.map(([, key, quoted, bare]) => [key.toLowerCase(), bare ?? quoted.replace(/\\(.)/g, '$1')]),
  );
}

const familyOf = ({ algorithm = 'MD5' }: DigestFields): string => algorithm.toUpperCase().replace(/-SESS$/, '');
const rankOf = (fields: DigestFields): number => [...HASHES.keys()].indexOf(familyOf(fields));

/** The `response` that belongs with the other fields of an Authorization header (RFC 7616 §3.4.1). */
export function digestResponse(fields: DigestFields, password: string, method: string, body: string): string {
  const { username, realm, nonce, uri, qop, nc, cnonce, algorithm = '' } = fields;
  const hash = (...parts: (string | undefined)[]): string =>
    createHash(HASHES.get(familyOf(fields)) ?? 'md5')
      .update(parts.join(':'))
      .digest('hex');
  const secret = hash(username, realm, password);
  const first = /-sess$/i.test(algorithm) ? hash(secret, nonce, cnonce) : secret;
  const second = qop === 'auth-int' ? hash(method, uri, hash(body)) : hash(method, uri);
  return qop ? hash(first, nonce, nc, cnonce, qop, second) : hash(first, nonce, second);
}

export function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&')}"`;
}

function formatFields(fields: DigestFields): string {
  const bare = ['algorithm', 'qop', 'nc'];
  const pairs = Object.entries(fields).flatMap(([key, value]) =>
    value === undefined ? [] : `${key}=${bare.includes(key) ? value : quoted(value)}`,
  );
  return `Digest ${pairs.join(', ')}`;
}

const KINDS = [
  { asks: 'Proxy-Authenticate', answers: 'Proxy-Authorization' },
  { asks: 'WWW-Authenticate', answers: 'Authorization' },
];

/** Answers the challenges to one request, which may come from a proxy and then from the server behind it. */
export class Authenticator {
  readonly #credentials: Credentials;
  readonly #challenges = new Map<string, { readonly answers: string; readonly fields: DigestFields; uses: number }>();

  constructor(credentials: Credentials) {
    this.#credentials = credentials;
  }

  /** Says whether another try makes sense. A realm that asks twice has refused the password, unless its nonce was stale. */
  learn(response: SipResponse): boolean {
    const fresh = new Set<string>();
    for (const { asks, answers } of KINDS) {
      const offered = headerLines(response, asks)
        .map(digestFields)
        .filter((fields) => fields.nonce && rankOf(fields) >= 0);
      for (const fields of offered.sort((a, b) => rankOf(a) - rankOf(b))) {
        const key = `${answers} ${fields.realm}`;
        if (fresh.has(key) || (this.#challenges.has(key) && fields.stale?.toLowerCase() !== 'true')) continue;
        this.#challenges.set(key, { answers, fields, uses: 0 });
        fresh.add(key);
      }
    }
    return fresh.size > 0;
  }

  headers(method: string, uri: string, body = ''): string[] {
    const { user, password } = this.#credentials;
    return [...this.#challenges.values()].map((challenge) => {
      const { realm, nonce, opaque, algorithm, qop: offered } = challenge.fields;
      const qop = ['auth', 'auth-int'].find((kind) => offered?.split(/\s*,\s*/).includes(kind));
      const counted = qop && {
        qop,
        nc: (++challenge.uses).toString(16).padStart(8, '0'),
        cnonce: randomBytes(12).toString('hex'),
      };
      const fields = { username: user, realm, nonce, uri, algorithm, opaque, ...counted };
      return `${challenge.answers}: ${formatFields({ ...fields, response: digestResponse(fields, password, method, body) })}`;
    });
  }
}
