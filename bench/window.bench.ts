// The desktop app: how soon it can be used, and whether it times as well as the terminal.
import { writeFileSync } from 'node:fs';
import { _electron, type Page } from 'playwright-core';
import type { Calibration } from '../calibration/record.ts';
import { storedCalibrations } from '../calibration/store.ts';
import { percentile } from '../engine/statistics.ts';
import { findElectron } from '../native/electron.ts';
import { homePath } from '../native/home.ts';
import { ensureDisplay, goTo, openWindow } from '../test/support/window.ts';
import { turnscope } from './cli.ts';
import { report } from './row.ts';

const STARTS = 5;
const SWEEPS = 2;
/** Less than half of a sample at 8 kHz. */
const ALIKE_MS = 0.05;

const painted = (page: Page): Promise<unknown> =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

/** Usable means that the process for jobs has answered, and that the form has taken a target and drawn its command. */
async function usableMs(): Promise<number> {
  const startMs = performance.now();
  const { app, page } = await openWindow();
  await page.waitForFunction(() => document.querySelector('.chips input'));
  await page.getByRole('textbox', { name: 'Target' }).fill('sip:agent@example.com');
  await page.getByText('turnscope measure sip:agent@example.com').waitFor();
  await painted(page);
  const tookMs = performance.now() - startMs;
  await app.close();
  return tookMs;
}

async function emptyWindowMs(): Promise<number> {
  const script = homePath('empty.cjs');
  writeFileSync(
    script,
    `const { app, BrowserWindow } = require('electron');
     app.setPath('userData', ${JSON.stringify(homePath('empty'))});
     app.once('ready', () => new BrowserWindow({ width: 1280, height: 800 }).loadURL('data:text/html,empty'));`,
  );
  const startMs = performance.now();
  const app = await _electron.launch({ executablePath: findElectron(), args: [script] });
  await painted(await app.firstWindow());
  const tookMs = performance.now() - startMs;
  await app.close();
  return tookMs;
}

async function starting(): Promise<void> {
  const [ours, empty]: number[][] = [[], []];
  for (let start = 0; start < STARTS; start++) {
    ours.push(await usableMs());
    empty.push(await emptyWindowMs());
  }
  const seconds = (times: number[], rank: number): string => `${((percentile(times, rank) ?? 0) / 1000).toFixed(2)} s`;
  report({
    measure: `From starting the app to a form that answers, ${STARTS} times under Playwright`,
    goal: 'within 1.5 s',
    figure: `median ${seconds(ours, 50)}, slowest ${seconds(ours, 100)}`,
    baseline: `an empty Electron window: ${seconds(empty, 50)}`,
    met: Math.max(...ours) <= 1500,
  });
}

async function sweepInWindow(page: Page, keepBusy: boolean): Promise<Calibration> {
  await page.getByRole('button', { name: 'Run a sweep' }).click();
  await page.getByRole('button', { name: 'Stop', exact: true }).waitFor();
  await page.evaluate(async (spinMs) => {
    while (document.querySelector('.sidebar .active')) {
      for (const untilMs = performance.now() + spinMs; performance.now() < untilMs;);
      await new Promise((done) => setTimeout(done, spinMs ? 0 : 100));
    }
  }, 500 * Number(keepBusy));
  const failure = page.locator('.work > [role=alert]');
  if (await failure.isVisible()) throw new Error(await failure.innerText());
  return storedCalibrations()[0];
}

function errorOf(sweeps: readonly Calibration[]): { p95Ms: number; words: string } {
  const errorsMs = sweeps.flatMap(({ points }) => points.map((point) => Math.abs(point.residual_ms)));
  const p95Ms = percentile(errorsMs, 95) as number;
  const discarded = sweeps.reduce((sum, sweep) => sum + sweep.n_discarded, 0);
  return { p95Ms, words: `p95 ${p95Ms.toFixed(3)} ms over ${errorsMs.length} turns, ${discarded} discarded` };
}

async function calibrating(): Promise<void> {
  const [terminal, resting, busy]: Calibration[][] = [[], [], []];
  const { app, page } = await openWindow();
  try {
    await goTo(page, 'Calibration');
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      terminal.push(JSON.parse((await turnscope(['calibrate', '--json'])).lines[0]));
      resting.push(await sweepInWindow(page, false));
      busy.push(await sweepInWindow(page, true));
    }
  } finally {
    await app.close();
  }
  const baseline = errorOf(terminal);
  for (const [how, sweeps] of Object.entries({ 'from the window': resting, 'while the page takes a core': busy })) {
    const { p95Ms, words } = errorOf(sweeps);
    report({
      measure: `Calibration error at ingress, ${how}`,
      goal: `within ${ALIKE_MS} ms of the terminal's`,
      figure: words,
      baseline: `from the terminal: ${baseline.words}`,
      met: p95Ms <= baseline.p95Ms + ALIKE_MS,
    });
  }
}

const closeDisplay = await ensureDisplay();
await starting();
await calibrating();
closeDisplay();
