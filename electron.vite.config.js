// The window's three parts. The jobs that it runs are the command line's own, which scripts/build.js bundles.
import { defineConfig } from 'electron-vite';

const part = (name, input, more) => ({
  build: {
    outDir: `dist/desktop/${name}`,
    externalizeDeps: false,
    reportCompressedSize: false,
    rollupOptions: { input, ...more },
  },
});

export default defineConfig({
  main: part('main', 'main/desktop/main.ts'),
  // A sandboxed preload script cannot be an ES module.
  preload: part('preload', 'main/desktop/preload.ts', { output: { format: 'cjs' } }),
  renderer: { root: 'renderer', ...part('renderer', 'renderer/index.html') },
});
