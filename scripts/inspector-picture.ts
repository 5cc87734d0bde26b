// Makes docs/inspector.png: calls the reference responder, and opens a turn of that call in the real app.
// With a run folder as its argument, it shows that run.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { startTurnscope, turnscope } from '../bench/cli.ts';
import { isReported, type Report } from '../engine/report/schema.ts';
import { packageFile } from '../native/package-files.ts';
import { dress, ensureDisplay, openWindow } from '../test/support/window.ts';

const home = mkdtempSync(join(tmpdir(), 'turnscope-picture-'));
const env = { TURNSCOPE_HOME: home };

/** A filler and a slow rise set the markers apart. */
async function measure(): Promise<string> {
  const folder = join(home, 'run');
  const manner = ['--greeting', '--delay', '806,613,742', '--filler', 500, '--ramp', 120, '--noise', -62];
  const responder = startTurnscope(['respond', ...manner], env);
  const run = ['--name', 'Reference responder', '--turns', 3, '--patience', 1500, '--out', folder];
  await turnscope(['measure', await responder.firstLine, ...run], env).finally(responder.stop);
  return folder;
}

async function photograph(folder: string): Promise<void> {
  const [report]: Report[] = [JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8'))].flat();
  const row = report.measurements.findIndex(isReported);
  if (row < 0) throw new Error('No turn gave a figure. Close other work, and try again.');
  const closeDisplay = await ensureDisplay();
  const window = await openWindow([folder], env);
  const { app, page } = window;
  try {
    await dress(window, 'dark', 1440, 860);
    await page.locator(`tr[aria-rowindex="${row + 2}"]`).click();
    await page.locator('.scope canvas').waitFor();
    await page.mouse.move(0, 0);
    await page.waitForTimeout(1000);
    await page.screenshot({ path: packageFile('docs/inspector.png') });
  } finally {
    await app.close();
    closeDisplay();
  }
}

try {
  await photograph(process.argv[2] ? resolve(process.argv[2]) : await measure());
} finally {
  rmSync(home, { recursive: true, force: true });
}
