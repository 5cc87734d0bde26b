import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type BrowserWindow, clipboard, dialog, ipcMain, type OpenDialogOptions, shell } from 'electron';
import { InputError, validated } from '../../engine/errors.ts';
import { type Bridge, jobRouteSchema, SHELL_REQUESTS, type ShellRequest } from './contract.ts';
import { connectQuery, connectTask } from './processes.ts';
import { secretSources, secretsFor, setSecret } from './secrets.ts';
import { isOurPage } from './security.ts';
import { failureText } from './serve-job.ts';

export interface ShellHost {
  readonly window: BrowserWindow;
  /** Paths to open that came before the page was listening. */
  takePaths(): string[];
}

type Handlers = { [Name in keyof typeof SHELL_REQUESTS]: (request: ShellRequest<Name>, host: ShellHost) => unknown };

const HANDLERS = {
  ready: (_, { takePaths }) => takePaths(),
  async chooseFiles({ title, filters, folder, many }, { window }) {
    const properties: OpenDialogOptions['properties'] = folder ? ['openDirectory', 'createDirectory'] : ['openFile'];
    if (many) properties.push('multiSelections');
    return (await dialog.showOpenDialog(window, { title, filters, properties })).filePaths;
  },
  async chooseDestination({ title, filters, name }, { window }) {
    const properties = ['showOverwriteConfirmation' as const];
    return (
      (await dialog.showSaveDialog(window, { title, filters, defaultPath: name, properties })).filePath || undefined
    );
  },
  reveal: (path) => shell.showItemInFolder(path),
  async trashRun(folder) {
    if (!existsSync(join(folder, 'run.json'))) throw new InputError(`${folder} is not a run, so it was left alone.`);
    await shell.trashItem(folder).catch(() => {
      throw new InputError(`This system could not move ${folder} to its trash. The run is still there.`);
    });
  },
  copy: (text) => clipboard.writeText(text),
  setSecret,
  secretsOf: secretSources,
} satisfies Handlers;
export type ShellHandlers = typeof HANDLERS;

/** Answers the window's requests, and hands each of its jobs to a process. */
export function serveWindow(host: ShellHost): void {
  ipcMain.handle('shell', async ({ senderFrame }, name: keyof Handlers, request): ReturnType<Bridge['shell']> => {
    try {
      if (!isOurPage(senderFrame) || !Object.hasOwn(HANDLERS, name)) throw new InputError('There is no such request.');
      return { result: await HANDLERS[name](validated(SHELL_REQUESTS[name], request, name) as never, host) };
    } catch (error) {
      return { failure: failureText(error) };
    }
  });
  ipcMain.on('job', async ({ senderFrame, ports: [port] }, request) => {
    if (!port || !isOurPage(senderFrame)) return;
    try {
      const { kind, secretsOf } = validated(jobRouteSchema, request, 'Job');
      if (kind === 'query') connectQuery(port);
      else connectTask(port, secretsOf ? await secretsFor(secretsOf) : {}, kind === 'timed task');
    } catch (error) {
      port.postMessage({ type: 'failed', message: failureText(error) });
    }
  });
}
