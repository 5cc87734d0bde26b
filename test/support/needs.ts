import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, test } from 'vitest';

export function onPath(program) {
  return [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'].some((folder) => {
    try {
      accessSync(join(folder, program), constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

/**
 * `describe` for tests that need something beyond Node: `needs` lists programs, or maps names to whether they are
 * there. What is missing is named as a skip, and in CI fails.
 */
export function describeWith(needs, title, body) {
  const present = Array.isArray(needs) ? needs.map((name) => [name, onPath(name)]) : Object.entries(needs);
  const missing = present.filter(([, found]) => !found).map(([name]) => name);
  if (missing.length === 0) return describe(title, body);
  const message = `${title}: needs ${missing.join(', ')}`;
  return test(message, ({ skip }) => {
    if (process.env.TESTS_IN_CI) throw new Error(message);
    process.stderr.write(`Skipped ${message}\n`);
    skip();
  });
}
