import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setRetention } from '../main/jobs/library.ts';
import { saveNotes } from '../main/library/notes.ts';
import { libraryRuns } from '../main/library/runs.ts';
import { homePath } from '../native/home.ts';
import { turnscope } from './support/cli.ts';

function store(name, ageDays) {
  const id = randomUUID();
  const started_unix_ms = Date.now() - ageDays * 86_400_000;
  const manifest = { id, kind: 'measure', started_unix_ms, target: name, subject: { sut_identifier: name } };
  mkdirSync(homePath('runs', name), { recursive: true });
  writeFileSync(homePath('runs', name, 'run.json'), JSON.stringify(manifest));
  return id;
}

test('prune shows first, and then removes only runs that are known to be old', async () => {
  const old = store('old', 40);
  store('young', 29);
  store('damaged', 400);
  writeFileSync(homePath('runs', 'damaged', 'run.json'), '{"started');
  mkdirSync(homePath('runs', 'not-a-run'));
  saveNotes({ id: old, labels: ['baseline'], notes: 'Before the new model' });
  expect(readdirSync(homePath('runs', 'old'))).toEqual(['run.json']);
  expect(libraryRuns().map(({ labels, damage }) => [labels, damage])).toEqual([
    [[], undefined],
    [['baseline'], undefined],
    [[], 'Its run.json is damaged.'],
  ]);

  const [unlimited, negative] = await Promise.all([
    turnscope(['prune', '--yes']),
    turnscope(['prune', '--older-than', '-1', '--yes']),
  ]);
  expect([unlimited.code, negative.code]).toEqual([2, 2]);
  expect(unlimited.stderr).toContain('No retention limit is set');

  setRetention({ olderThanDays: 30 });
  const shown = await turnscope(['prune']);
  expect(shown.stdout).toContain(join('runs', 'old'));
  expect(shown.stderr).toContain('This would remove 1 run older than 30 days');
  expect(existsSync(homePath('runs', 'old'))).toBe(true);

  expect((await turnscope(['prune', '--yes', '--json'])).json).toMatchObject([{ target: 'old', removed: true }]);
  expect(readdirSync(homePath('runs')).sort()).toEqual(['damaged', 'not-a-run', 'young']);
  expect(readdirSync(homePath('notes'))).toEqual([]);
});
