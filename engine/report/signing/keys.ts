// The user's signing key, and the keys that the user trusts.
import { existsSync, linkSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeWhole } from '../../../native/files.ts';
import { homeFolder, homePath } from '../../../native/home.ts';
import { InputError } from '../../errors.ts';
import { readText } from '../../read-file.ts';
import {
  generateKey,
  keyIdText,
  type PublicKey,
  publicKeyText,
  readPublicKey,
  readSecretKey,
  type SecretKey,
  secretKeyText,
} from './minisign.ts';

const KEY_VARIABLE = 'TURNSCOPE_SIGNING_KEY';
const KEY_FILE = 'turnscope.key';

function existingKey(): SecretKey | undefined {
  const supplied = process.env[KEY_VARIABLE];
  if (supplied) return readSecretKey(supplied, KEY_VARIABLE);
  const path = homePath('keys', KEY_FILE);
  return existsSync(path) ? readSecretKey(readFileSync(path, 'utf8'), path) : undefined;
}

/** Made on first use, but never in CI: nobody could check a signature whose key went with the machine. */
export function signingKey(): SecretKey {
  const existing = existingKey();
  if (existing) return existing;
  if (!['', '0', 'false'].includes(process.env.CI ?? '')) {
    throw new InputError(
      `There is no signing key, and CI gets no throwaway one. Put a key from turnscope key --generate in ${KEY_VARIABLE}, or export with --no-sign.`,
    );
  }
  const path = join(homeFolder('keys'), KEY_FILE);
  const draft = `${path}.${process.pid}`;
  writeWhole(draft, secretKeyText(generateKey()));
  try {
    // Unlike a rename, a link never replaces the key that another instance has just made and used.
    linkSync(draft, path);
  } catch (error) {
    if (!existsSync(path)) throw error;
  } finally {
    rmSync(draft);
  }
  return signingKey();
}

export function ownPublicKeyText(): string {
  return publicKeyText(signingKey());
}

/** `given` is a key's line, or the path of a key file. */
export function givenKey(given: string): PublicKey {
  const key = readPublicKey(given) ?? readPublicKey(readText(given, 1));
  if (!key)
    throw new InputError(`${given} is not a minisign public key. Ask the signer for what turnscope key prints.`);
  return key;
}

function othersTrusted(): PublicKey[] {
  const folder = homePath('keys', 'trusted');
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.pub')) : [];
  return names.sort().map((name) => givenKey(join(folder, name)));
}

/** The user's own, if there is one yet, and those that the user chose to trust. */
export function trustedKeys(): PublicKey[] {
  return [existingKey() ?? [], othersTrusted()].flat();
}

export function trust(given: string): PublicKey {
  const key = givenKey(given);
  writeWhole(join(homeFolder('keys', 'trusted'), `${keyIdText(key.id)}.pub`), publicKeyText(key));
  return key;
}

export function distrust(keyId: string): void {
  const id = othersTrusted()
    .map((key) => keyIdText(key.id))
    .find((each) => each === keyId.toUpperCase());
  if (!id) throw new InputError(`No trusted key has the id ${keyId}. See turnscope key --list.`);
  rmSync(homePath('keys', 'trusted', `${id}.pub`));
}
