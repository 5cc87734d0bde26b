import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';

fc.configureGlobal({ seed: 20_270_104 });

// Each test file gets a home of its own, so that none reads or spoils the user's runs, keys and calibrations.
const home = mkdtempSync(join(tmpdir(), 'turnscope-test-'));
process.env.TURNSCOPE_HOME = home;
afterAll(() => rmSync(home, { recursive: true, force: true }));
