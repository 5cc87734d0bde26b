import { randomBytes } from 'node:crypto';

/** A master key and its salt, in base64, as SDP carries them. */
export interface SrtpKey {
  readonly suite: string;
  readonly key: string;
}

export interface SrtpKeys {
  readonly sending: SrtpKey;
  readonly receiving: SrtpKey;
}

export const KEY_BYTES = 16;

/** `profile` is the suite's number in IANA's registry of SRTP protection profiles. */
export const SUITES: ReadonlyMap<string, { readonly profile: 1 | 7; readonly saltBytes: number }> = new Map([
  ['AES_CM_128_HMAC_SHA1_80', { profile: 1, saltBytes: 14 }],
  ['AEAD_AES_128_GCM', { profile: 7, saltBytes: 12 }],
]);

export const SRTP_SUITES = [...SUITES.keys()];

const bytesFor = (suite: string): number => KEY_BYTES + (SUITES.get(suite)?.saltBytes ?? Number.NaN);

export function newKey(suite: string): string {
  return randomBytes(bytesFor(suite)).toString('base64');
}

export function isUsableKey({ suite, key }: SrtpKey): boolean {
  return Buffer.from(key, 'base64').length === bytesFor(suite);
}
