// The home folders that scripts/make-stored.js has kept. The secret key in each is for tests only.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unzipSync } from 'fflate';
import { scratch } from './cli.ts';

export const STORED_HOMES = readdirSync('test/fixtures').filter((name) => name.startsWith('stored-'));

/** A copy of one, which a test may change. */
export function storedHome(name = STORED_HOMES.at(-1)) {
  const home = scratch();
  for (const [file, bytes] of Object.entries(unzipSync(readFileSync(join('test/fixtures', name))))) {
    mkdirSync(dirname(join(home, file)), { recursive: true });
    writeFileSync(join(home, file), bytes);
  }
  return home;
}
