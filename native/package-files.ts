import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

function rootAbove(folder: string): string {
  if (existsSync(join(folder, 'package.json'))) return folder;
  if (dirname(folder) === folder) throw new Error('Turnscope cannot find its own package.json.');
  return rootAbove(dirname(folder));
}

const root = rootAbove(import.meta.dirname);

/** A file that ships with Turnscope, whether it runs from source, from a bundle or from a packaged app. */
export function packageFile(...parts: string[]): string {
  return join(root, ...parts);
}

/** The built form of a thread's or process's entry point, such as `media-loop.worker`. */
export function entryPoint(name: `${string}.${'worker' | 'child'}`): string {
  return packageFile('dist', `${name}.js`);
}
