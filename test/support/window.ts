// Drives the real Electron window. The tests, the benchmark and the README's picture all start it through here.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { _electron, type ElectronApplication, type Page } from 'playwright-core';
import { findElectron } from '../../native/electron.ts';
import { packageFile } from '../../native/package-files.ts';

export const NEEDS_XVFB = process.platform === 'linux' && !process.env.DISPLAY;

/** Looks for Electron's binary without making its npm package download one. */
export function hasElectron(): boolean {
  const fetched = process.env.ELECTRON_OVERRIDE_DIST_PATH || existsSync(packageFile('node_modules/electron/path.txt'));
  return Boolean(fetched) && findElectron() !== undefined;
}

/** Gives this process a display, if it has none. It returns what takes that away again. */
export async function ensureDisplay(): Promise<() => void> {
  if (!NEEDS_XVFB) return () => undefined;
  const server = spawn('Xvfb', ['-displayfd', '3', '-screen', '0', '1920x1200x24', '-nolisten', 'tcp', '-noreset'], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  const [number] = await once(server.stdio[3] as Readable, 'data');
  const stop = (): void => void server.kill();
  process.env.DISPLAY = `:${String(number).trim()}`;
  process.once('exit', stop);
  return stop;
}

export interface OpenWindow {
  readonly app: ElectronApplication;
  readonly page: Page;
  /** What the page threw or logged as an error, such as a breach of its security policy. */
  readonly errors: string[];
}

export async function openWindow(args: string[] = [], env: Record<string, string> = {}): Promise<OpenWindow> {
  const app = await _electron.launch({
    executablePath: findElectron(),
    args: [packageFile(), ...args],
    env: { ...(process.env as Record<string, string>), ...env },
    colorScheme: null,
  });
  const page = await app.firstWindow();
  const errors: string[] = [];
  page.setDefaultTimeout(45_000);
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.getByRole('navigation').waitFor();
  return { app, page, errors };
}

export async function goTo(page: Page, screen: string): Promise<void> {
  await page.getByRole('navigation').getByRole('button', { name: screen, exact: true }).click();
}

/** Sets the size of the page and its theme, as the window's frame and the View menu do. */
export async function dress(
  { app, page }: OpenWindow,
  theme: 'light' | 'dark',
  width: number,
  height: number,
): Promise<void> {
  await app.evaluate(
    ({ BrowserWindow, Menu }, wanted) => {
      Menu.getApplicationMenu()?.getMenuItemById(`theme-${wanted.theme}`)?.click();
      BrowserWindow.getAllWindows()[0].setContentSize(wanted.width, wanted.height);
    },
    { theme, width, height },
  );
  await page.waitForFunction(`innerWidth === ${width} && matchMedia('(prefers-color-scheme: ${theme})').matches`);
}

/** Makes the system's file dialogs answer with a path, since no test can click them. */
export async function answerDialogs({ app }: OpenWindow, path: string): Promise<void> {
  await app.evaluate(({ dialog }, filePath) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [filePath] });
    dialog.showSaveDialog = async () => ({ canceled: false, filePath });
  }, path);
}

/** Drops files on the window, as the system's file manager does. */
export async function dropFiles(page: Page, files: string[]): Promise<void> {
  const protocol = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await protocol.send('Input.dispatchDragEvent', { type, x: 700, y: 400, data });
  }
  await protocol.detach();
}

export async function clickMenu({ app }: OpenWindow, menu: string, label: string): Promise<void> {
  await app.evaluate(
    ({ Menu }, wanted) => {
      const top = Menu.getApplicationMenu()?.items.find((item) => item.label.replace('&', '') === wanted.menu);
      const item = top?.submenu?.items.find((each) => each.label === wanted.label);
      if (!item) throw new Error(`There is no menu item ${wanted.label}`);
      item.click();
    },
    { menu, label },
  );
}
