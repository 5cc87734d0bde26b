// A file's signature: what it states, and what a reader may conclude from it.
import type { Provenance } from '../provenance.ts';
import {
  keyIdText,
  type PublicKey,
  publicKeyLine,
  readSignature,
  type SecretKey,
  signatureHolds,
  signatureText,
} from './minisign.ts';
import type { Verification } from './verification.ts';

export const SIGNATURE_EXTENSION = '.minisig';

export type SignatureFinding = Pick<Verification, 'status' | 'key_id' | 'public_key' | 'signed'>;

/** The trusted comment has minisign's own form: fields of `name:value` between tabs. */
export function signContent(content: Uint8Array, file: string, key: SecretKey, provenance: Provenance): string {
  const { date, operator, equipment, notes } = provenance;
  const fields = Object.entries({
    timestamp: `${Math.floor(Date.parse(date) / 1000)}`,
    file,
    operator,
    equipment,
    notes,
  });
  const stated = fields.flatMap(([name, value]) => (value ? `${name}:${value.replace(/\p{Cc}/gu, ' ')}` : []));
  return signatureText(content, key, [...stated, 'hashed'].join('\t'));
}

function statedIn(comment: string): Partial<Provenance> {
  const field = (name: string): string | undefined => new RegExp(`(?:^|\t)${name}:([^\t]*)`).exec(comment)?.[1];
  const time = new Date(Number(field('timestamp')) * 1000);
  const date = Number.isNaN(time.getTime()) ? undefined : time.toISOString().replace('.000', '');
  return { date, operator: field('operator'), equipment: field('equipment'), notes: field('notes') };
}

export function judgeSignature(content: Uint8Array, text: string, trusted: readonly PublicKey[]): SignatureFinding {
  const signature = readSignature(text);
  if (!signature) return { status: 'altered' };
  const key_id = keyIdText(signature.keyId);
  const known = trusted.find(({ id }) => id.equals(signature.keyId));
  const key = known ?? signature.claimedKey;
  if (!key) return { status: 'unknown-key', key_id };
  if (!signatureHolds(content, signature, key)) return { status: 'altered', key_id };
  const signed = statedIn(signature.trustedComment);
  return { status: known ? 'trusted' : 'unknown-key', key_id, public_key: publicKeyLine(key), signed };
}
