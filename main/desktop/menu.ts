import {
  type BrowserWindow,
  dialog,
  type MenuItemConstructorOptions as Item,
  Menu,
  nativeTheme,
  shell,
} from 'electron';
import { capitalised } from '../../engine/report/words.ts';
import { homeFolder } from '../../native/home.ts';
import { type Command, SCREENS, themeSchema } from './contract.ts';
import { prefer } from './preferences.ts';

const SEPARATOR: Item = { type: 'separator' };

export function installMenu(window: BrowserWindow, send: (command: Command) => void): void {
  const item = (label: string, accelerator: string | undefined, command: Command): Item => ({
    label,
    accelerator,
    click: () => send(command),
  });
  const open = (label: string, accelerator: string, kind: 'openFile' | 'openDirectory'): Item => ({
    label,
    accelerator,
    async click() {
      const { filePaths } = await dialog.showOpenDialog(window, { properties: [kind, 'multiSelections'] });
      if (filePaths.length > 0) send({ type: 'open', paths: filePaths });
    },
  });
  const themes = themeSchema.options.map(
    (theme): Item => ({
      id: `theme-${theme}`,
      label: capitalised(theme),
      type: 'radio',
      checked: nativeTheme.themeSource === theme,
      click() {
        nativeTheme.themeSource = theme;
        prefer({ theme });
      },
    }),
  );
  const isMac = process.platform === 'darwin';
  const template: Item[] = [
    ...(isMac ? [{ role: 'appMenu' } as const] : []),
    {
      label: '&File',
      submenu: [
        item('New Measurement', 'CmdOrCtrl+N', { type: 'go', screen: 'measure' }),
        item('Stop', 'CmdOrCtrl+.', { type: 'stop' }),
        SEPARATOR,
        open('Open Capture, Recording or Trace…', 'CmdOrCtrl+O', 'openFile'),
        open('Open Run or Folder…', 'CmdOrCtrl+Shift+O', 'openDirectory'),
        SEPARATOR,
        item('Export…', 'CmdOrCtrl+E', { type: 'export' }),
        item('Sign a File…', undefined, { type: 'sign' }),
        item('Verify a Report…', undefined, { type: 'verify' }),
        SEPARATOR,
        item('Close', 'CmdOrCtrl+W', { type: 'close' }),
        ...(isMac ? [] : [{ role: 'quit' } as const]),
      ],
    },
    { role: 'editMenu' },
    {
      label: '&View',
      submenu: [
        ...SCREENS.map((screen, index) => item(capitalised(screen), `CmdOrCtrl+${index + 1}`, { type: 'go', screen })),
        item('Next', 'Ctrl+Tab', { type: 'step', by: 1 }),
        item('Previous', 'Ctrl+Shift+Tab', { type: 'step', by: -1 }),
        SEPARATOR,
        { label: 'Theme', submenu: themes },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        { role: 'resetZoom' },
        { role: 'togglefullscreen' },
      ],
    },
    ...(isMac ? [{ role: 'windowMenu' } as const] : []),
    {
      role: 'help',
      submenu: [{ label: 'Show the Data Folder', click: () => void shell.openPath(homeFolder()) }, { role: 'about' }],
    },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
  window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const);
    if (isEditable || selectionText) Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup();
  });
}
