import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { DISCARD_REASONS, TURN_FLAGS } from '../engine/analysis/turn.ts';
import { turnscope } from './support/cli.ts';

const pages = ['README.md', ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? join('docs', name) : []))];
const textOf = (page) => readFileSync(page, 'utf8');
const found = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);
const anchorsIn = (page) =>
  found(textOf(page), /^#+ (.+)$/gm).map((title) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.for(pages)('%s links to pages, sections and code that exist', (page) => {
  const broken = found(textOf(page), /\]\((?!https?:)([^)]+)\)/g).filter((link) => {
    const [file, anchor] = link.split('#');
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(target) || (anchor && !anchorsIn(target).includes(anchor));
  });
  const code = found(textOf(page), /`((?:native|engine|calibration|main|renderer|test|bench|scripts)\/[\w./-]*)`/g);
  expect([...broken, ...code.filter((path) => !existsSync(path))]).toEqual([]);
});

test('the method explains every flag and every reason for a discard', () => {
  const method = textOf('docs/method.md');
  expect([...TURN_FLAGS, ...DISCARD_REASONS].filter((name) => !method.includes(`| \`${name}\` `))).toEqual([]);
});

test('the reference lists every command, and each option that the docs give a command exists', async () => {
  const commands = found((await turnscope(['--help'])).stdout, /^ {2}(?!help)([a-z][a-z-]+) /gm);
  expect(commands).toContain('measure');
  expect(
    commands.filter((command) => !new RegExp(`^\\| \`${command}[ \`]`, 'm').test(textOf('docs/reference.md'))),
  ).toEqual([]);
  const manual = pages.map(textOf).join('\n').replaceAll('\\\n', '');
  for (const command of [...commands.filter((name) => name !== 'targets'), 'targets add']) {
    const options = found((await turnscope([...command.split(' '), '--help'])).stdout, /(--[\w-]+)/g);
    const shown = found(manual, new RegExp(`turnscope ${command}( [^\`#|&\\n]*)`, 'g')).join(' ');
    expect({ [command]: found(shown, / (--[\w-]+)/g).filter((option) => !options.includes(option)) }).toEqual({
      [command]: [],
    });
  }
});
