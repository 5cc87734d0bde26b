// What the options come to, once files, the environment and the keychain have been read.
import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { keychainPassword } from '../../../native/keychain.ts';
import { InputError } from '../../errors.ts';
import type { Credentials } from '../../sip/digest.ts';
import type { TlsIdentity } from '../../sip/flow.ts';
import { blankSecrets, type KnownSecrets } from '../../sip/secrets.ts';
import { isEncrypted, parseSipUri, type SipUri } from '../../sip/uri.ts';
import type { SipOptions } from './options.ts';

export async function credentialsFor(
  { user, passwordVariable = 'TURNSCOPE_SIP_PASSWORD' }: SipOptions,
  host: string,
): Promise<Credentials | undefined> {
  if (!user) return undefined;
  const password = process.env[passwordVariable] || (await keychainPassword(`${user}@${host}`));
  return password ? { user, password } : undefined;
}

function pemFile(path: string | undefined, wanted: string, check: (pem: string) => unknown): string | undefined {
  if (path === undefined) return undefined;
  const pem = readFileSync(path, 'utf8');
  try {
    check(pem);
  } catch {
    throw new InputError(`${path} does not hold ${wanted} in PEM form (text that starts with -----BEGIN).`);
  }
  return pem;
}

export function tlsIdentity({ caFile, certificateFile }: SipOptions): TlsIdentity {
  return {
    ca: pemFile(caFile, 'a certificate', (pem) => new X509Certificate(pem)),
    certificate: pemFile(certificateFile, 'a certificate and its key', (pem) =>
      createSecureContext({ cert: pem, key: pem }),
    ),
  };
}

/** The outbound proxy. It takes the target's transport unless it names its own, and never weakens it. */
export function proxyFor(target: SipUri, { proxy }: SipOptions): SipUri | undefined {
  if (proxy === undefined) return undefined;
  const given = parseSipUri(/^sips?:/i.test(proxy) ? proxy : `sip:${proxy}`);
  const uri = given.transport || !target.transport ? given : parseSipUri(`${given.text};transport=${target.transport}`);
  if (isEncrypted(target.transport) && !isEncrypted(uri.transport)) {
    throw new InputError(
      `The target asks for TLS, but the proxy ${blankSecrets(uri.text)} does not use it. Give it ;transport=tls.`,
    );
  }
  return uri;
}

export interface CustomHeaders {
  readonly lines: readonly string[];
  readonly secrets: KnownSecrets;
}

const VARIABLE = /\$\{(\w+)\}/g;

/** Whether a header or an address has a secret written out in it, and not the name of a variable. */
export function holdsSecret(text: string): boolean {
  return !/\$[{A-Z]/.test(text) && blankSecrets(text) !== text;
}

export function customHeaders({ headers = [] }: SipOptions): CustomHeaders {
  const values: string[] = [];
  const fromEnvironment = (_: string, name: string): string => {
    const value = process.env[name]?.trim();
    if (!value || /\p{Cc}/u.test(value))
      throw new InputError(`A header needs the environment variable ${name}. Set it to one line of text.`);
    values.push(value);
    return value;
  };
  const lines = headers.map((line) => line.replace(VARIABLE, fromEnvironment));
  const names = headers.filter((line) => line.match(VARIABLE)).map((line) => line.split(':')[0].trim());
  return { lines, secrets: { headers: names, values } };
}

/** `name@host` as a URI's start, with what a user part cannot hold escaped. */
export function addressAt(name: string, { scheme, host }: Pick<SipUri, 'scheme' | 'host'>): string {
  const [user, domain = host.includes(':') ? `[${host}]` : host] = name.split('@');
  return parseSipUri(`${scheme}:${encodeURIComponent(user).replaceAll('%2B', '+')}@${domain}`).text;
}

/** The From of a call. A caller id may be a URI, a number or user name, or words to display. */
export function callerFor(
  target: Pick<SipUri, 'scheme' | 'host'>,
  { callerId, user = 'turnscope' }: SipOptions,
): { from: string; displayName?: string } {
  if (callerId === undefined) return { from: addressAt(user, target) };
  if (/^sips?:/i.test(callerId)) return { from: parseSipUri(callerId).text };
  const name = /^\+?[\d\s().-]+$/.test(callerId) ? callerId.replace(/[\s().-]/g, '') : callerId;
  if (/^[\w+.@-]+$/.test(name)) return { from: addressAt(name, target) };
  return { from: addressAt(user, target), displayName: name.replace(/["\\]/g, '\\$&') };
}
