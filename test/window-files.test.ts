// The real window on files, the library and the stimuli, and what its page is not allowed to do.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { encodeWav } from '../engine/audio/wav.ts';
import { milliseconds } from '../engine/report/words.ts';
import { scratch, turnscope } from './support/cli.ts';
import { describeWindow, withWindow } from './support/describe-window.ts';
import { onPath } from './support/needs.ts';
import { Side, speech } from './support/scene.ts';
import { answerDialogs, clickMenu, dropFiles, goTo } from './support/window.ts';

const click = (page, name) => page.getByRole('button', { name, exact: true }).click();
const median = (page, text) => page.locator('main:not([hidden]) .median strong', { hasText: text }).waitFor();

/** The left side is answered after 700 ms, and the right side after 2500. */
async function recording(path) {
  const [left, right] = [new Side(22_000), new Side(22_000)];
  const [question, answer] = await Promise.all([speech('help-with'), speech('answer')]);
  for (let atMs = 500, turn = 0; turn < 2; turn++) atMs = right.add(left.add(atMs, question) + 700, answer) + 2500;
  writeFileSync(path, encodeWav([left.samples, right.samples], 8000));
  return path;
}

async function medianOf(...args) {
  const [{ results }] = (await turnscope(['analyze', ...args, '--json'])).json;
  return milliseconds(results.ingress.p50_ms, results.bound);
}

describeWindow('the window, on files', () => {
  test('opens what is dropped on it, swaps the caller, and keeps the calls in a library', async () => {
    const [home, folder] = [scratch(), scratch()];
    const path = await recording(join(folder, "it's <i>a call.wav"));
    const [asIs, swapped] = await Promise.all([medianOf(path), medianOf(path, '--swap')]);
    expect(asIs).not.toBe(swapped);
    const trace = join(folder, 'agent.jsonl');
    writeFileSync(trace, JSON.stringify({ format: 'turnscope-turn/1', stages_ms: { llm: 612, tts: 200 } }));
    writeFileSync(join(folder, 'notes.txt'), 'Nothing to measure');

    const drive = async (window) => {
      const { page } = window;
      const close = () => clickMenu(window, 'File', 'Close').then(() => page.getByText('No runs yet').waitFor());
      await dropFiles(page, [join(folder, 'notes.txt')]);
      await page.getByRole('alert').getByText('notes.txt cannot be analysed').waitFor();
      await close();
      await dropFiles(page, [trace]);
      await page.getByRole('tabpanel', { name: 'Trace' }).getByText('812').first().waitFor();
      await close();

      await dropFiles(page, [path]);
      await median(page, asIs);
      await click(page, 'Swap caller');
      await median(page, swapped);
      await click(page, 'Keep in the library');
      await page.getByText('The calls are in the library').waitFor();
      await median(page, swapped);

      await goTo(page, 'Runs');
      await page.getByLabel('Labels').fill('baseline, eu-west');
      await page.getByRole('textbox', { name: 'Notes' }).fill('Before the new voice');
      const search = page.getByRole('searchbox');
      await search.fill('new voice EU');
      await page.getByRole('grid', { name: 'Runs' }).getByText("it's <i>a call.wav").waitFor();
      await search.fill('other');
      await page.getByText('No run matches').waitFor();
      await search.fill('');

      // Only on Linux can the trash be kept away from the user's own.
      if (!onPath('gio') || process.platform !== 'linux') return;
      const [run] = readdirSync(join(home, 'runs'));
      await click(page, 'Move to trash');
      await page.getByText('No runs yet').waitFor();
      expect(existsSync(join(folder, 'Trash/files', run, 'run.json'))).toBe(true);
    };
    await withWindow(home, [], drive, { XDG_DATA_HOME: folder });
  });

  test('opens the path that it was started with, and one that a second start hands it', async () => {
    const [home, folder] = [scratch(), scratch()];
    const [first, second] = await Promise.all(['one.wav', 'two.wav'].map((name) => recording(join(folder, name))));
    await withWindow(home, [first], async ({ page }) => {
      await page.getByRole('heading', { name: 'one.wav' }).waitFor();
      expect((await turnscope(['app', second], { TURNSCOPE_HOME: home })).code).toBe(0);
      await page.getByRole('heading', { name: 'two.wav' }).waitFor();
    });
  });

  test('imports and records stimuli, and moves a speech end for the command line too', async () => {
    const home = scratch();
    const path = join(scratch(), 'my-question.wav');
    const side = new Side(3000);
    side.add(400, await speech('help-with'));
    writeFileSync(path, encodeWav([side.samples], 8000));
    const microphone = ['--use-fake-device-for-media-stream', `--use-file-for-fake-audio-capture=${path}`];
    await withWindow(home, microphone, async (window) => {
      const { page } = window;
      await goTo(page, 'Stimuli');
      await answerDialogs(window, path);
      await click(page, 'Import…');
      await page.getByRole('img', { name: 'Waveform of my-question' }).waitFor();
      await page.getByLabel('Speech ends (ms)').fill('1500');
      await page.keyboard.press('Tab');
      await click(page, 'Save');
      await page.getByText('moved to 1500.00 ms').waitFor();

      await click(page, 'Record…');
      await click(page, 'Record');
      await page.waitForFunction(() => document.querySelector('meter')?.value > -30);
      await page.waitForTimeout(2000);
      await click(page, 'Stop recording');
      await click(page, 'Add to the library');
      await page.getByRole('img', { name: 'Waveform of recording' }).waitFor();
    });
    const { json } = await turnscope(['stimuli', '--json'], { TURNSCOPE_HOME: home });
    expect(json.find(({ id }) => id === 'my-question').speech_end_sample).toBe(12_000);
    expect(json.map(({ id }) => id)).toContain('recording');
  });

  test('keeps its theme, works by keyboard, and gives the page no reach of its own', async () => {
    const home = scratch();
    await withWindow(home, [], async (window) => {
      const { app, page } = window;
      await clickMenu(window, 'View', 'Runs');
      await page.getByText('No runs yet').waitFor();
      await page.keyboard.press('Tab');
      expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe('Search runs');
      await app.evaluate(({ Menu }) => Menu.getApplicationMenu().getMenuItemById('theme-dark').click());
      await page.waitForFunction(() => matchMedia('(prefers-color-scheme: dark)').matches);
      expect(JSON.parse(readFileSync(join(home, 'window.json'), 'utf8')).theme).toBe('dark');

      for (const screen of ['Measure', 'Runs', 'Calibration', 'Stimuli', 'Bench', 'Responder'])
        await goTo(page, screen);
      const unnamed = await page.evaluate(() =>
        [...document.querySelectorAll('button, input, select, textarea, canvas')]
          .filter(
            (control) =>
              !(
                control.ariaLabel ||
                control.labels?.length ||
                control.matches('button:has(:not(svg, path))') ||
                control.textContent
              ),
          )
          .map((control) => control.outerHTML),
      );
      expect(unnamed).toEqual([]);

      const reach = await page.evaluate(async () => {
        const script = Object.assign(document.createElement('script'), { text: 'window.ran = true' });
        document.head.append(script);
        return {
          node: typeof require + typeof process,
          ran: window.ran,
          fetched: await fetch('app://turnscope/index.html').then(Boolean, () => false),
          opened: window.open('app://turnscope/index.html'),
          camera: await navigator.permissions.query({ name: 'camera' }).then(({ state }) => state),
          unknown: await window.turnscope.shell('toString', undefined),
          malformed: await window.turnscope.shell('copy', 7),
          notARun: await window.turnscope.shell('trashRun', 'nowhere'),
        };
      });
      expect(reach).toEqual({
        node: 'undefinedundefined',
        ran: undefined,
        fetched: false,
        opened: null,
        camera: 'denied',
        unknown: { failure: 'There is no such request.' },
        malformed: { failure: expect.stringContaining('expected string') },
        notARun: { failure: 'nowhere is not a run, so it was left alone.' },
      });
      await expect.poll(() => window.errors.join()).toMatch(/inline script.*Content Security Policy/s);
      await goTo(page, 'Measure');
      window.errors.length = 0;
    });
  });
});
