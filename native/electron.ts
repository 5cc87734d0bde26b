import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';

/**
 * The path of Electron's binary, where its npm package is installed beside Turnscope. The package fetches the binary
 * on first use, unless ELECTRON_OVERRIDE_DIST_PATH names a folder that has one.
 */
export function findElectron(): string | undefined {
  try {
    const path: string = createRequire(import.meta.url)('electron');
    return existsSync(path) ? path : undefined;
  } catch {
    return undefined;
  }
}
