import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../engine/errors.ts';
import { findElectron } from '../../native/electron.ts';
import { packageFile } from '../../native/package-files.ts';

/** Opens the window from the terminal, or hands the paths to the one that is open. It gives the app's exit code. */
export async function launchApp(paths: readonly string[]): Promise<number> {
  for (const path of paths) accessSync(path);
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new InputError('There is no display to open a window on. Every other command works without one.');
  }
  if (!existsSync(packageFile('dist/desktop/main/main.js'))) {
    throw new InputError('The window has not been built. Run: npm run build');
  }
  const electron = findElectron();
  if (!electron) {
    throw new InputError(
      'The window needs Electron. Use the packaged app, or install the npm package electron beside Turnscope.',
    );
  }
  // Chromium refuses to start its system sandbox as root. Terminals inside Electron editors set the variable.
  const switches = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  const app = spawn(electron, [...switches, packageFile(), ...paths.map((path) => resolve(path))], {
    env,
    stdio: 'inherit',
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => app.kill());
  const [code] = await once(app, 'exit');
  return code ?? 1;
}
