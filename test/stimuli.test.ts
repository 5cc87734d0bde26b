import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch, turnscope } from './support/cli.ts';

const stimuli = (...args) => turnscope(['stimuli', ...args, '--json']);

test('a file is annotated, moved, imported, reset and removed', async () => {
  const path = join(scratch(), 'My order.wav');
  writeFileSync(path, Buffer.concat([readFileSync('stimuli/example.wav'), Buffer.from('junk\0\0\0\0')]));
  const [own] = (await stimuli(path)).json;
  expect(own).toMatchObject({ id: 'My-order', origin: 'file', moved: false, speech_end_sample: own.sample_count - 1 });

  await stimuli(path, '--speech-end', 1000.5, '--command-start', 300, '--import');
  rmSync(path);
  const moved = {
    id: 'My-order',
    origin: 'imported',
    moved: true,
    speech_end_sample: 16_008,
    command_start_sample: 4800,
  };
  expect((await stimuli()).json.at(-1)).toMatchObject(moved);

  expect(await stimuli('My-order', '--speech-end', 9000)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/last sample/),
  });
  expect((await stimuli('My-order', '--reset')).json).toEqual([{ ...own, origin: 'imported' }]);
  expect((await stimuli('My-order', '--remove')).json.map(({ id }) => id)).not.toContain('My-order');
});
