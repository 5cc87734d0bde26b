import { execFileSync } from 'node:child_process';

/** Threads, child processes and the command line run from dist/, so the tests need a fresh build. */
export default function build() {
  execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
}
