// Prints a page from the terminal, with a Chromium or else with Electron.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { InputError } from '../../../engine/errors.ts';
import { findElectron } from '../../../native/electron.ts';
import { entryPoint } from '../../../native/package-files.ts';
import { withScratchFolder } from '../../../native/scratch.ts';

export type Printer = (html: string, signal: AbortSignal) => Promise<Uint8Array>;

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome', 'microsoft-edge'];
const USUAL_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
  'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
];
const LONGEST_MS = 120_000;

export function findChromium(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const extension = process.platform === 'win32' ? '.exe' : '';
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name + extension)));
  return [...onPath, ...USUAL_PLACES].find(existsSync);
}

function commandFor(page: string, pdf: string): [program: string, ...args: string[]] {
  const chromium = findChromium();
  if (chromium) {
    const offline = ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND', '--no-first-run'];
    const printing = ['--no-pdf-header-footer', '--virtual-time-budget=5000', `--print-to-pdf=${pdf}`];
    return [chromium, '--headless', ...offline, ...printing, pathToFileURL(page).href];
  }
  const electron = findElectron();
  if (electron) return [electron, entryPoint('desktop-print.child'), page, pdf, '--ozone-platform=headless'];
  throw new InputError(
    'A PDF needs Chromium or Chrome on the PATH, or Electron. Install one, or export .html and print it from a browser.',
  );
}

export const printInBrowser: Printer = (html, signal) =>
  withScratchFolder(async (folder) => {
    const [page, pdf] = ['report.html', 'report.pdf'].map((name) => join(folder, name));
    const [program, ...args] = commandFor(page, pdf);
    // Chromium refuses to start its system sandbox as root. Terminals inside Electron editors set the variable.
    if (process.getuid?.() === 0) args.push('--no-sandbox');
    const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
    args.push('--disable-gpu', `--user-data-dir=${join(folder, 'profile')}`);
    writeFileSync(page, html);
    const { stderr } = await promisify(execFile)(program, args, { env, signal, timeout: LONGEST_MS }).catch(
      (error: Error & { stderr?: string }) => ({ stderr: error.stderr || error.message }),
    );
    signal.throwIfAborted();
    if (existsSync(pdf)) return readFileSync(pdf);
    const cause = stderr.trim().split('\n').at(-1);
    throw new InputError(`${program} printed no PDF (${cause}). Export .html, and print that from a browser.`);
  });
