// npm runs this before it packs Turnscope or installs it from git, and after `npm ci` in a clone.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

function npm(...args) {
  // Standard output belongs to npm, which prints a tarball's name there.
  execFileSync(process.execPath, [process.env.npm_execpath, ...args], { stdio: ['ignore', 2, 2] });
}

// A global install from git hands its own settings down, and so leaves the clone without the tools that build it.
if (!existsSync('node_modules/esbuild'))
  npm('ci', '--ignore-scripts', '--include=dev', '--global=false', '--prefix', '.');
npm('run', '--silent', 'build');
