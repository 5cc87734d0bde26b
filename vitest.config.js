import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{native,engine,calibration,main,renderer,test}/**/*.test.ts'],
    globalSetup: 'test/support/build.ts',
    setupFiles: 'test/support/setup.ts',
    // Calls run in real time and mostly wait, so more of them fit than there are cores.
    maxWorkers: 3,
    maxConcurrency: 4,
    retry: { count: 5, condition: /The host stalled/ },
    testTimeout: 90_000,
    hookTimeout: 90_000,
  },
});
