// Passwords in the system's own store, read through the tool that comes with it.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const SERVICE = 'turnscope';
/** Time to unlock the keychain, if it asks. */
const TIMEOUT_MS = 60_000;

const WINDOWS_SCRIPT = [
  '[Console]::OutputEncoding = [Text.Encoding]::UTF8',
  '$vault = [Windows.Security.Credentials.PasswordVault, Windows.Security.Credentials, ContentType = WindowsRuntime]::new()',
  `$vault.Retrieve('${SERVICE}', $env:TURNSCOPE_ACCOUNT).Password`,
].join('; ');

function lookUpCommand(account: string): string[] {
  if (process.platform === 'darwin') return ['security', 'find-generic-password', '-s', SERVICE, '-a', account, '-w'];
  if (process.platform === 'win32') return ['powershell', '-NoProfile', '-NonInteractive', '-Command', WINDOWS_SCRIPT];
  return ['secret-tool', 'lookup', '--', 'service', SERVICE, 'account', account];
}

/** Undefined where there is no such entry, or no keychain. */
export async function keychainPassword(account: string): Promise<string | undefined> {
  const [program, ...args] = lookUpCommand(account);
  const options = { timeout: TIMEOUT_MS, windowsHide: true, env: { ...process.env, TURNSCOPE_ACCOUNT: account } };
  const found = await promisify(execFile)(program, args, options).catch(() => undefined);
  return found?.stdout.replace(/\r?\n$/, '') || undefined;
}
