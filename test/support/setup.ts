import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { afterAll } from 'vitest';

fc.configureGlobal({ seed: 20_270_104 });

// Each test file gets a home of its own, so that none reads or spoils the user's runs, keys and calibrations.
const home = mkdtempSync(join(tmpdir(), 'turnscope-test-'));
process.env.TURNSCOPE_HOME = home;
afterAll(() => rmSync(home, { recursive: true, force: true }));

// The product makes no signing key in CI. It must act alike wherever its tests run, so only they learn where they are.
if (process.env.CI) process.env.TESTS_IN_CI = '1';
delete process.env.CI;
