// The Electron that the window's tests run on has no asynchronous keychain, so a stand-in plays it here.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, expect, test, vi } from 'vitest';

const keychain = vi.hoisted(() => ({ tag: '' }));
vi.mock('electron', () => ({
  safeStorage: {
    getSelectedStorageBackend: () => 'gnome_libsecret',
    isAsyncEncryptionAvailable: async () => true,
    encryptStringAsync: (text) => sleep(20, Buffer.from(keychain.tag + [...text].reverse().join(''))),
    decryptStringAsync: async (bytes) => ({ result: [...bytes.toString().slice(3)].reverse().join('') }),
  },
}));

const name = 'TURNSCOPE_SIP_PASSWORD';
const file = () => join(process.env.TURNSCOPE_HOME, 'secrets.json');

function startApp() {
  vi.resetModules();
  return import('./secrets.ts');
}

beforeEach(() => {
  keychain.tag = 'v11';
});

test('a password that was kept comes back at the next start, for its own target alone', async () => {
  await (await startApp()).setSecret({ target: 'sip:kept', name, value: 'sesame', remember: true });
  expect(readFileSync(file(), 'utf8')).not.toContain('sesame');
  const { secretsFor } = await startApp();
  expect(await secretsFor('sip:kept')).toEqual({ [name]: 'sesame' });
  expect(await secretsFor('sip:other')).toEqual({});
});

test('a slow keychain does not bring back a password that was deleted after it', async () => {
  const { setSecret, secretsFor } = await startApp();
  const changes = ['s', ''].map((value) => setSecret({ target: 'sip:deleted', name, value, remember: true }));
  await Promise.all(changes);
  expect(await secretsFor('sip:deleted')).toEqual({});
});

test.runIf(process.platform === 'linux')('a key that everyone knows keeps nothing past the quit', async () => {
  keychain.tag = 'v10';
  const { setSecret, secretsFor } = await startApp();
  await expect(setSecret({ target: 'sip:bare', name, value: 'sesame', remember: true })).rejects.toThrow('no keychain');
  expect(await secretsFor('sip:bare')).toEqual({ [name]: 'sesame' });
  expect(await (await startApp()).secretsFor('sip:bare')).toEqual({});
});
