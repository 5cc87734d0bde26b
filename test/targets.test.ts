// Saved targets, run files and commands that print an address.
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readRunFile, writeRunFile } from '../main/library/run-file.ts';
import { QUICK } from './support/calls.ts';
import { scratch, start, withResponder } from './support/cli.ts';
import { describeWindow, withWindow } from './support/describe-window.ts';
import { answerDialogs } from './support/window.ts';

const run = (args, env) => start(args, env).done;

function runFile(text, folder = scratch()) {
  writeFileSync(join(folder, 'run.toml'), text);
  return join(folder, 'run.toml');
}

describe.concurrent('a target', () => {
  test('that is saved is called by a run file, line by line, under each profile, with flags on top', () =>
    withResponder(['--answer', 'short-answer'], async (address) => {
      const [folder, env] = [scratch(), { TURNSCOPE_HOME: scratch() }];
      expect((await run(['targets', 'add', 'Desk', address, '--codec', 'pcma', '--no-calibrate'], env)).code).toBe(0);
      expect((await run(['targets', 'add', 'desk', address], env)).stderr).toContain('--replace');
      copyFileSync('stimuli/your-name.wav', join(folder, 'first.wav'));
      const lines = [
        'target = "desk"',
        'lines = ["first.wav", "probe"]',
        'profiles = ["clean", "delay"]',
        'repeats = 5',
      ];
      const file = runFile(
        [...lines, 'patience_ms = 0', 'greeting_wait_ms = 200', 'concurrency = 4'].join('\n'),
        folder,
      );
      const { json } = await run(['measure', file, '--calls', 2, '--json'], env);
      const seen = json.map(({ measurement, measurements }) => [
        measurement.codec,
        measurements.map((turn) => turn.stimulus_id),
      ]);
      expect(seen).toEqual(Array(2).fill(['PCMA', ['first', 'probe', 'first', 'probe']]));
      await run(['targets', 'remove', 'desk'], env);
      expect(await run(['measure', file], env)).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('None is saved'),
      });
    }));

  test('that is a command is run once for each call, and its arguments are not recorded', () =>
    withResponder(['--answer', 'short-answer'], async (address) => {
      const folder = scratch();
      writeFileSync(
        join(folder, 'ask.cjs'),
        `require('fs').appendFileSync('count', 'x'); console.log('Made:\\n"${address}"')`,
      );
      const flags = [
        '--command-folder',
        folder,
        '--calls',
        2,
        '--concurrency',
        2,
        '--turns',
        1,
        '--out',
        join(folder, 'run'),
      ];
      const { json } = await run(['measure', 'command:node ask.cjs sk-12345', ...QUICK, ...flags]);
      expect([json[0].results.n_attempted, json[0].results.discard_reasons.call_failed]).toEqual([2, undefined]);
      expect(readFileSync(join(folder, 'count'), 'utf8')).toBe('xx');
      expect(readFileSync(join(folder, 'run', 'run.json'), 'utf8')).not.toContain('sk-12345');
      expect(await run(['measure', 'command:node -p 1'])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('printed no sip:'),
      });
    }));
});

describe('a run file', () => {
  test('reads back as it was written, also as Windows saves it', () => {
    const folder = scratch();
    const sip = {
      user: 'me',
      caFile: join(folder, 'ca.pem'),
      rtpPorts: { first: 2000, last: 2100 },
      headers: [`X-Key: \${KEY}`],
    };
    const options = { target: 'sips:agent@example.com', calls: 3, stimuli: ['probe', join(folder, 'a.wav')], sip };
    writeRunFile(join(folder, 'run.toml'), { ...options, authorised: true });
    const text = readFileSync(join(folder, 'run.toml'), 'utf8');
    expect(text).toContain('ca_file = "./ca.pem"');
    expect(readRunFile(runFile(`\ufeff${text.replaceAll('\n', '\r\n')}`, folder))).toEqual(options);
  });

  test.for([
    ['target = "reference"\nrepeat = 2', /unknown key repeat/],
    ['target = "reference"\nauthorised = true', /unknown key authorised/],
    ['target = "reference"\nprofiles = ["5g"]', /5g is not a network profile/],
    ['target = "reference"\n[sip]\npassword = "x"', /holds a password/],
    ['target = sip:a@b', /line 1/],
    ['repeats = 2', /names no target/],
    ['version = 2', /later Turnscope/],
  ])('%j is refused', ([text, message]) => expect(() => readRunFile(runFile(text))).toThrow(message));

  test('is not written with a secret in it', () => {
    const folder = scratch();
    const options = { target: 'sip:a@example.com', sip: { headers: ['X-Api-Key: 123'] } };
    expect(() => writeRunFile(join(folder, 'run.toml'), options)).toThrow('never saved');
    expect(readdirSync(folder)).toEqual([]);
  });
});

describeWindow('the window', () => {
  test('fills its form from a run file, saves that under a name, and says why a call failed', async () => {
    const home = scratch();
    const file = runFile(
      'target = "sip:bench@127.0.0.1:0"\nlines = ["probe"]\ncalibrate = false\n[sip]\ntake_call = true\nring_timeout_s = 2',
    );
    await withWindow(home, [], async (window) => {
      const { page } = window;
      const click = (name) => page.getByRole('button', { name, exact: true }).click();
      const command = () => page.locator('.command code').first().textContent();
      await answerDialogs(window, file);
      await click('Saved…');
      await click('Open a run file…');
      await expect
        .poll(command, { timeout: 30_000 })
        .toMatch(/--turns 1 --stimulus probe --ring-timeout 2 --take-call --no-calibrate/);
      const filled = await command();
      await click('Saved…');
      await page.getByLabel('Save the form under a name').fill('outbound');
      await click('Save');
      await page.getByRole('dialog').waitFor({ state: 'detached' });
      await page.getByRole('textbox', { name: 'Target' }).fill('reference');
      await page.getByLabel('Calls at once').fill('3');
      await click('Saved…');
      await click('Use outbound');
      await expect.poll(command, { timeout: 30_000 }).toBe(filled);
      await page.getByRole('form', { name: 'Set-up' }).getByRole('button', { name: 'Measure' }).click();
      await page
        .getByText(/No call came to sip:bench@127.0.0.1:\d+ in 2 s/)
        .filter({ visible: true })
        .first()
        .waitFor();
    });
    expect((await run(['targets', '--json'], { TURNSCOPE_HOME: home })).json).toMatchObject([{ name: 'outbound' }]);
  });
});
