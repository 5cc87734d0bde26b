// Electron's main process. It owns the window and starts processes, and does no measuring or analysis itself.
import { resolve } from 'node:path';
import { app, BrowserWindow, nativeTheme } from 'electron';
import * as z from 'zod';
import { INSTRUMENT } from '../../engine/instrument.ts';
import { homeFolder } from '../../native/home.ts';
import { packageFile } from '../../native/package-files.ts';
import { APP_ORIGIN, type Command } from './contract.ts';
import { installMenu } from './menu.ts';
import { prefer, preferences } from './preferences.ts';
import { endTasks, hasTasks, queryProcess } from './processes.ts';
import { lockDown, SANDBOXED } from './security.ts';
import { serveWindow } from './shell.ts';

/** From source, the first argument that is no switch is the app's own folder. */
const waitingPaths = process.argv
  .slice(1)
  .filter((argument) => !argument.startsWith('-'))
  .slice(app.isPackaged ? 0 : 1)
  .map((path) => resolve(path));
let send: ((command: Command) => void) | undefined;

function open(paths: string[]): void {
  if (!send) waitingPaths.push(...paths);
  else if (paths.length > 0) send({ type: 'open', paths });
}

function createWindow(): void {
  const { theme, width, height, maximized } = preferences();
  nativeTheme.themeSource = theme;
  const window = new BrowserWindow({
    width,
    height,
    minWidth: 960,
    minHeight: 600,
    title: 'Turnscope',
    icon: packageFile('main/desktop/icon.png'),
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#14171c' : '#f4f5f7',
    webPreferences: { ...SANDBOXED, preload: packageFile('dist/desktop/preload/preload.cjs') },
  });
  if (maximized) window.maximize();
  const toPage = (command: Command): void => window.webContents.send('command', command);
  serveWindow({
    window,
    takePaths() {
      send = toPage;
      return waitingPaths.splice(0);
    },
  });
  void window.loadURL(`${APP_ORIGIN}/index.html`);
  installMenu(window, toPage);
  queryProcess();

  window.webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'crashed' || reason === 'oom') window.reload();
  });
  window.on('close', () => {
    const { width, height } = window.getNormalBounds();
    prefer({ width, height, maximized: window.isMaximized() });
    send = undefined;
  });
  window.on('closed', () => app.quit());
  app.on('second-instance', (_event, _argv, _folder, paths) => {
    if (window.isDestroyed()) return;
    if (window.isMinimized()) window.restore();
    window.focus();
    open(z.array(z.string()).catch([]).parse(paths));
  });
}

// Chromium's own files go under the same home as the runs, and each home has one window.
app.setPath('userData', homeFolder('chromium'));
if (app.requestSingleInstanceLock(waitingPaths)) {
  lockDown();
  app.setAboutPanelOptions({ applicationName: 'Turnscope', applicationVersion: INSTRUMENT.version });
  app.on('open-file', (event, path) => {
    event.preventDefault();
    open([path]);
  });
  app.on('will-quit', (event) => {
    if (!hasTasks()) return;
    event.preventDefault();
    void endTasks().then(() => app.exit());
  });
  app.once('ready', createWindow);
} else {
  app.quit();
}
