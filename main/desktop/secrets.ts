// Passwords and tokens typed into the window. They reach a task as its environment, and never go back to the page.
import { safeStorage } from 'electron';
import * as z from 'zod';
import { InputError } from '../../engine/errors.ts';
import { storedFile } from '../library/stored-file.ts';
import { SECRET_NAMES, type SecretName, type ShellRequest } from './contract.ts';

const entrySchema = z.object({ target: z.string(), name: z.enum(SECRET_NAMES), encrypted: z.base64() });
const stored = storedFile('secrets.json', 'turnscope-secrets/1', { entries: z.array(entrySchema).default([]) });
const untilQuit = new Map<string, Partial<Record<SecretName, string>>>();
/** Each key that is typed makes a change, and the keychain may be slow, so changes wait their turn. */
let storing: Promise<unknown> = Promise.resolve();

const NO_KEYCHAIN = 'This system has no keychain, so a password can be kept only until you quit.';
/** Where no keyring answers, Chromium on Linux falls back on a key that everyone knows, and starts its output so. */
const PUBLIC_KEY_TAG = 'v10';

async function hasKeychain(): Promise<boolean> {
  const hasNoKeyring = process.platform === 'linux' && safeStorage.getSelectedStorageBackend() === 'basic_text';
  return !hasNoKeyring && (await safeStorage.isAsyncEncryptionAvailable());
}

async function encrypt(value: string): Promise<string> {
  if (!(await hasKeychain())) throw new InputError(NO_KEYCHAIN);
  const encrypted = await safeStorage.encryptStringAsync(value);
  if (process.platform === 'linux' && encrypted.toString('latin1').startsWith(PUBLIC_KEY_TAG))
    throw new InputError(NO_KEYCHAIN);
  return encrypted.toString('base64');
}

async function store({ target, name, value, remember }: ShellRequest<'setSecret'>): Promise<void> {
  const kept = value && remember ? [{ target, name, encrypted: await encrypt(value) }] : [];
  const entries = stored.read().entries.filter((entry) => entry.target !== target || entry.name !== name);
  stored.write({ entries: [...entries, ...kept] });
}

/** An empty value forgets the secret. */
export function setSecret(change: ShellRequest<'setSecret'>): Promise<void> {
  const { target, name, value } = change;
  const { [name]: _old, ...others } = untilQuit.get(target) ?? {};
  untilQuit.set(target, value ? { ...others, [name]: value } : others);
  const done = storing.then(() => store(change));
  storing = Promise.allSettled([done]);
  return done;
}

const storedFor = (target: string) => stored.read().entries.filter((entry) => entry.target === target);

export async function secretsFor(target: string): Promise<NodeJS.ProcessEnv> {
  await storing;
  const decrypted = await Array.fromAsync(storedFor(target), async ({ name, encrypted }) => {
    const { result } = await safeStorage.decryptStringAsync(Buffer.from(encrypted, 'base64'));
    return [name, result];
  });
  return { ...Object.fromEntries(decrypted), ...untilQuit.get(target) };
}

/** Where each of a target's secrets would come from. */
export async function secretSources(
  target: string,
): Promise<{ canRemember: boolean; sources: Partial<Record<SecretName, string>> }> {
  const sourceOf = (name: SecretName): string | undefined => {
    if (storedFor(target).some((entry) => entry.name === name)) return 'Kept in the keychain';
    if (untilQuit.get(target)?.[name]) return 'Kept until you quit';
    return process.env[name] ? `From ${name}` : undefined;
  };
  return {
    canRemember: await hasKeychain(),
    sources: Object.fromEntries(SECRET_NAMES.map((name) => [name, sourceOf(name)])),
  };
}
