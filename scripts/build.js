// Bundles everything that runs on Node into dist/. A file named *.worker.ts (a thread) or *.child.ts (a process)
// is an entry point of its own, which native/package-files.ts finds by that name.
import { globSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

/** These load a binary from beside their own files, so they stay in node_modules. */
const UNBUNDLED = ['koffi', 'naudiodon2', '@evan/opus', '@echogarden/fvad-wasm', 'electron', 'playwright-core'];

function entries(pattern) {
  return Object.fromEntries(globSync(pattern).map((file) => [basename(file, '.ts'), file]));
}

async function bundle(outdir, entryPoints) {
  rmSync(join(outdir, 'chunks'), { recursive: true, force: true });
  await build({
    entryPoints,
    outdir,
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node26',
    external: UNBUNDLED,
    // Every start parses all that it loads. Names are kept, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    // Bundled CommonJS packages still call require() for Node's own modules.
    banner: { js: "import{createRequire as __require__}from'node:module';const require=__require__(import.meta.url);" },
    logLevel: 'warning',
  });
}

// The HTML report carries this script and this stylesheet inside itself.
await build({
  entryPoints: ['main.tsx', 'page.css'].map((file) => ({ in: `renderer/viewer/page/${file}`, out: 'report-page' })),
  outdir: 'dist',
  bundle: true,
  minify: true,
  target: ['chrome123', 'firefox125', 'safari17.5'],
  logLevel: 'warning',
});
await bundle('dist', {
  turnscope: 'main/cli/turnscope.ts',
  index: 'main/index.ts',
  ...entries('{native,engine,calibration,main}/**/*.{worker,child}.ts'),
});
if (process.argv.includes('--bench')) await bundle('.cache/bench', entries('bench/{run,*.bench}.ts'));
if (process.argv.includes('--stored')) await bundle('.cache/stored', ['scripts/make-stored.js']);
