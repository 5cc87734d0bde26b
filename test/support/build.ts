import { execFileSync, execSync } from 'node:child_process';
import { hasElectron } from './window.ts';

/** Threads, child processes and the command line run from dist/, so the tests need a fresh build. */
export default function build() {
  execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
  if (hasElectron()) execSync('npm run --silent build:window', { stdio: 'inherit' });
}
