// Keys and signatures in minisign's format (https://jedisct1.github.io/minisign/).
//
//   public key   "Ed" | key id (8) | Ed25519 public key (32)
//   secret key   "Ed" | KDF (2) | "B2" | salt and limits (48) | key id (8) | seed (32) | public key (32) | checksum (32)
//   signature    "ED" | key id (8) | Ed25519 signature of the file's BLAKE2b-512 (64)
//                and, after the trusted comment, a signature of that signature followed by the comment
import { createPrivateKey, createPublicKey, type KeyObject, randomBytes, sign, verify } from 'node:crypto';
// Electron's crypto has no BLAKE2.
import { blake2b } from '@noble/hashes/blake2.js';
import { InputError } from '../../errors.ts';

const UNTRUSTED = 'untrusted comment: ';
const TRUSTED = 'trusted comment: ';
const PUBLIC_KEY = /\bRW[A-Za-z0-9+/]{54}/;
/** The DER that goes before a raw Ed25519 key (RFC 8410). */
const PKCS8_HEAD = Buffer.from('302e020100300506032b657004220420', 'hex');
const SPKI_HEAD = Buffer.from('302a300506032b6570032100', 'hex');

export interface PublicKey {
  readonly id: Buffer;
  readonly point: Buffer;
}

export interface SecretKey extends PublicKey {
  readonly seed: Buffer;
}

export interface Signature {
  readonly keyId: Buffer;
  /** Minisign before 0.10 signed the file itself. */
  readonly prehashed: boolean;
  readonly ofFile: Buffer;
  readonly trustedComment: string;
  readonly ofComment: Buffer;
  /** The key that the signature says made it. It tells an altered file from an intact one, and earns no trust. */
  readonly claimedKey: PublicKey | undefined;
}

const joined = (...parts: (string | Uint8Array)[]): Buffer =>
  Buffer.concat(parts.map((part) => (typeof part === 'string' ? Buffer.from(part) : part)));

function privateKeyOf(seed: Buffer): KeyObject {
  return createPrivateKey({ key: joined(PKCS8_HEAD, seed), format: 'der', type: 'pkcs8' });
}

function keyFrom(id: Buffer, seed: Buffer): SecretKey {
  const spki = createPublicKey(privateKeyOf(seed)).export({ format: 'der', type: 'spki' });
  return { id, seed, point: spki.subarray(SPKI_HEAD.length) };
}

export function generateKey(): SecretKey {
  return keyFrom(randomBytes(8), randomBytes(32));
}

/** As minisign prints it. */
export function keyIdText(id: Buffer): string {
  return id.readBigUInt64LE().toString(16).toUpperCase();
}

export function publicKeyLine({ id, point }: PublicKey): string {
  return joined('Ed', id, point).toString('base64');
}

export function publicKeyText(key: PublicKey): string {
  return `${UNTRUSTED}minisign public key ${keyIdText(key.id)}\n${publicKeyLine(key)}\n`;
}

/** Without a password, as `minisign -G -W` makes it. */
export function secretKeyText({ id, seed, point }: SecretKey): string {
  const checksum = blake2b(joined('Ed', id, seed, point), { dkLen: 32 });
  const key = joined('Ed\0\0B2', Buffer.alloc(48), id, seed, point, checksum);
  return `${UNTRUSTED}minisign secret key ${keyIdText(id)}\n${key.toString('base64')}\n`;
}

/** Decoders skip stray characters and spare bits, so one changed byte could otherwise go unseen. */
function exactBase64(text: string, length: number): Buffer | undefined {
  const bytes = Buffer.from(text, 'base64');
  return bytes.length === length && bytes.toString('base64') === text ? bytes : undefined;
}

const lastWord = (text: string): string => text.trim().split(/\s/).at(-1) ?? '';

/** Takes a key file's text, or the key's line alone. */
export function readPublicKey(text: string): PublicKey | undefined {
  const bytes = exactBase64(lastWord(text), 42);
  return bytes?.toString('latin1', 0, 2) === 'Ed'
    ? { id: bytes.subarray(2, 10), point: bytes.subarray(10) }
    : undefined;
}

export function readSecretKey(text: string, source: string): SecretKey {
  const bytes = exactBase64(lastWord(text), 158);
  if (bytes?.toString('latin1', 0, 4) === 'EdSc') {
    throw new InputError(`${source} has a password. Give a copy without one: minisign -C -W -s COPY.`);
  }
  const key = bytes?.toString('latin1', 0, 4) === 'Ed\0\0' && keyFrom(bytes.subarray(54, 62), bytes.subarray(62, 94));
  if (key && bytes?.subarray(94, 126).equals(key.point)) return key;
  throw new InputError(`${source} is not a minisign secret key. Make one with turnscope key --generate.`);
}

/** `comment` is one line. */
export function signatureText(content: Uint8Array, key: SecretKey, comment: string): string {
  const privateKey = privateKeyOf(key.seed);
  const ofFile = sign(null, blake2b(content), privateKey);
  return [
    `${UNTRUSTED}signature from turnscope, public key ${publicKeyLine(key)}`,
    joined('ED', key.id, ofFile).toString('base64'),
    `${TRUSTED}${comment}`,
    `${sign(null, joined(ofFile, comment), privateKey).toString('base64')}\n`,
  ].join('\n');
}

export function readSignature(text: string): Signature | undefined {
  const [untrusted, first = '', trusted = '', second = ''] = text.split(/\r?\n/, 4);
  const [bytes, ofComment] = [exactBase64(first, 74), exactBase64(second, 64)];
  const algorithm = bytes?.toString('latin1', 0, 2);
  if (!bytes || !ofComment || (algorithm !== 'ED' && algorithm !== 'Ed')) return undefined;
  if (!untrusted.startsWith(UNTRUSTED) || !trusted.startsWith(TRUSTED)) return undefined;
  return {
    keyId: bytes.subarray(2, 10),
    prehashed: algorithm === 'ED',
    ofFile: bytes.subarray(10),
    trustedComment: trusted.slice(TRUSTED.length),
    ofComment,
    claimedKey: readPublicKey(PUBLIC_KEY.exec(untrusted)?.[0] ?? ''),
  };
}

export function signatureHolds(content: Uint8Array, signature: Signature, { id, point }: PublicKey): boolean {
  const key = createPublicKey({ key: joined(SPKI_HEAD, point), format: 'der', type: 'spki' });
  const { keyId, prehashed, ofFile, trustedComment, ofComment } = signature;
  return (
    keyId.equals(id) &&
    verify(null, joined(ofFile, trustedComment), key, ofComment) &&
    verify(null, prehashed ? blake2b(content) : content, key, ofFile)
  );
}
