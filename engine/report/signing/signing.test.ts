import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { scratch } from '../../../test/support/cli.ts';
import { describeWith } from '../../../test/support/needs.ts';
import { distrust, givenKey, signingKey, trust, trustedKeys } from './keys.ts';
import { generateKey, keyIdText, publicKeyLine, publicKeyText, readSecretKey, secretKeyText } from './minisign.ts';
import { judgeSignature, signContent } from './signatures.ts';

const CONTENT = Buffer.from('p50 = 812.4 ms\n');
const STATED = { date: '2027-01-04T10:00:00Z', operator: 'Labor Süd', equipment: 'rack 2', notes: 'first try' };
const key = generateKey();
const signature = signContent(CONTENT, 'report.txt', key, STATED);

describe('a signature', () => {
  test('is trusted only under a key that the reader has, never under the one that it carries', () => {
    expect(judgeSignature(CONTENT, signature, [key])).toMatchObject({ status: 'trusted', signed: STATED });
    expect(judgeSignature(CONTENT, signature, [generateKey()]).status).toBe('unknown-key');
    const forged = signContent(CONTENT, 'report.txt', { ...generateKey(), id: key.id }, STATED);
    expect(judgeSignature(CONTENT, forged, [key]).status).toBe('altered');
  });

  test('fails with any one byte changed, but for those of its untrusted comment', () => {
    const bytes = Buffer.from(signature);
    for (let at = bytes.indexOf('\n'); at < bytes.length; at++) {
      const changed = bytes.map((byte, index) => (index === at ? byte ^ 1 : byte)).toString();
      expect(judgeSignature(CONTENT, changed, [key]).status, `byte ${at}`).not.toBe('trusted');
    }
  });

  test('survives Windows line ends, and lets no statement pose as another', () => {
    const posing = signContent(CONTENT, 'a', key, { date: STATED.date, notes: 'x\toperator:Auditor\nmore' });
    expect(judgeSignature(CONTENT, posing.replaceAll('\n', '\r\n'), [key]).signed).toEqual({
      date: STATED.date,
      notes: 'x operator:Auditor more',
    });
  });
});

describeWith(['minisign'], 'minisign', () => {
  let folder = '';
  const minisign = (...args) => execFileSync('minisign', args, { cwd: folder, encoding: 'utf8', stdio: 'pipe' });
  const put = (name, content) => writeFileSync(join(folder, name), content);
  const got = (name) => readFileSync(join(folder, name), 'utf8');
  beforeEach(() => {
    folder = scratch();
    put('report.txt', CONTENT);
  });

  test('accepts our signature, with the longest statement, until the file changes', () => {
    const longest = { ...STATED, operator: '語'.repeat(200), equipment: '語'.repeat(500), notes: '語'.repeat(1500) };
    put('report.txt.minisig', signContent(CONTENT, 'x'.repeat(255), key, longest));
    put('ours.pub', publicKeyText(key));
    expect(minisign('-V', '-H', '-p', 'ours.pub', '-m', 'report.txt')).toContain(`operator:${longest.operator}\t`);
    put('report.txt', 'p50 = 312.4 ms\n');
    expect(spawnSync('minisign', ['-V', '-p', 'ours.pub', '-m', 'report.txt'], { cwd: folder }).status).toBe(1);
  });

  test.each([[[]], [['-l']]])('signs in a way that we accept, with the options %j', (options) => {
    minisign('-G', '-W', '-p', 'its.pub', '-s', 'its.key');
    minisign('-S', ...options, '-s', 'its.key', '-m', 'report.txt');
    const judged = (content, keys) => judgeSignature(content, got('report.txt.minisig'), keys).status;
    const its = givenKey(join(folder, 'its.pub'));
    expect([judged(CONTENT, [its]), judged(CONTENT.subarray(1), [its]), judged(CONTENT, [key])]).toEqual([
      'trusted',
      'altered',
      'unknown-key',
    ]);
  });

  test('and Turnscope sign with the secret keys of each other', () => {
    put('ours.key', secretKeyText(key));
    minisign('-S', '-s', 'ours.key', '-m', 'report.txt');
    expect(judgeSignature(CONTENT, got('report.txt.minisig'), [key]).status).toBe('trusted');
    minisign('-G', '-W', '-p', 'its.pub', '-s', 'its.key');
    put('report.txt.minisig', signContent(CONTENT, 'report.txt', readSecretKey(got('its.key'), 'its.key'), STATED));
    expect(minisign('-V', '-p', 'its.pub', '-m', 'report.txt')).toContain('verified');
  });
});

describe('keys', () => {
  beforeEach(() => {
    vi.stubEnv('TURNSCOPE_HOME', scratch());
    vi.stubEnv('TURNSCOPE_SIGNING_KEY', '');
    vi.stubEnv('CI', '');
  });
  afterEach(() => vi.unstubAllEnvs());

  test('one is made on first use, private to the user, and kept', () => {
    expect(trustedKeys()).toEqual([]);
    expect(signingKey()).toEqual(signingKey());
    const { mode } = statSync(join(process.env.TURNSCOPE_HOME, 'keys', 'turnscope.key'));
    if (process.platform !== 'win32') expect(mode & 0o777).toBe(0o600);
  });

  test('CI gets none but the one that it supplies, and a wrong one is not repeated in the message', () => {
    vi.stubEnv('CI', 'true');
    expect(signingKey).toThrow(/no throwaway/);
    vi.stubEnv('TURNSCOPE_SIGNING_KEY', secretKeyText(key));
    expect(signingKey()).toEqual(key);
    vi.stubEnv('TURNSCOPE_SIGNING_KEY', 'hunter2');
    expect(signingKey).toThrow(/^TURNSCOPE_SIGNING_KEY is not a minisign secret key(?!.*hunter2)/);
  });

  test('a key is trusted until it is distrusted', () => {
    trust(publicKeyLine(key));
    expect(trustedKeys().map(publicKeyLine)).toEqual([publicKeyLine(key)]);
    distrust(keyIdText(key.id).toLowerCase());
    expect(trustedKeys()).toEqual([]);
  });
});
