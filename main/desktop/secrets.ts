// Passwords and tokens typed into the window. They reach a task as its environment, and never go back to the page.
import { safeStorage } from 'electron';
import * as z from 'zod';
import { InputError } from '../../engine/errors.ts';
import { storedFile } from '../library/stored-file.ts';
import { SECRET_NAMES, type SecretName, type ShellRequest } from './contract.ts';

const entrySchema = z.object({ target: z.string(), name: z.enum(SECRET_NAMES), encrypted: z.base64() });
const stored = storedFile('secrets.json', 'turnscope-secrets/1', { entries: z.array(entrySchema).default([]) });
const untilQuit = new Map<string, Partial<Record<SecretName, string>>>();

/** With no keyring, Chromium on Linux falls back on a key that everyone knows. */
function hasKeychain(): boolean {
  const isPublicKey = process.platform === 'linux' && safeStorage.getSelectedStorageBackend() === 'basic_text';
  return !isPublicKey && safeStorage.isEncryptionAvailable();
}

/** An empty value forgets the secret. */
export function setSecret({ target, name, value, remember }: ShellRequest<'setSecret'>): void {
  const entries = stored.read().entries.filter((entry) => entry.target !== target || entry.name !== name);
  if (value && remember) {
    if (!hasKeychain())
      throw new InputError('This system has no keychain, so a password can be kept only until you quit.');
    entries.push({ target, name, encrypted: safeStorage.encryptString(value).toString('base64') });
  }
  stored.write({ entries });
  const { [name]: _old, ...others } = untilQuit.get(target) ?? {};
  untilQuit.set(target, value ? { ...others, [name]: value } : others);
}

const storedFor = (target: string) => stored.read().entries.filter((entry) => entry.target === target);

export function secretsFor(target: string): NodeJS.ProcessEnv {
  const decrypted = storedFor(target).map(({ name, encrypted }) => [
    name,
    safeStorage.decryptString(Buffer.from(encrypted, 'base64')),
  ]);
  return { ...Object.fromEntries(decrypted), ...untilQuit.get(target) };
}

/** Where each of a target's secrets would come from. */
export function secretSources(target: string): { canRemember: boolean; sources: Partial<Record<SecretName, string>> } {
  const sourceOf = (name: SecretName): string | undefined => {
    if (storedFor(target).some((entry) => entry.name === name)) return 'Kept in the keychain';
    if (untilQuit.get(target)?.[name]) return 'Kept until you quit';
    return process.env[name] ? `From ${name}` : undefined;
  };
  return {
    canRemember: hasKeychain(),
    sources: Object.fromEntries(SECRET_NAMES.map((name) => [name, sourceOf(name)])),
  };
}
