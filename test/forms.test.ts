// The window's forms beside the terminal's flags: each has all that the other has, and means the same by it.
import { Command } from 'commander';
import { describe, expect, test } from 'vitest';
import { callOptionsFrom } from '../main/cli/call-flags.ts';
import { COMMANDS } from '../main/cli/commands.ts';
import { commandOf, optionsOf } from '../renderer/form/model.ts';
import { callFields } from '../renderer/screens/measure/call-form.tsx';
import { TESTS } from '../renderer/screens/measure/tests.ts';
import { mainFields, sectionsOf } from '../renderer/screens/responder/responder-fields.ts';

const TARGETS = ['reference', 'sip:agent@127.0.0.1', 'ws://127.0.0.1:1', 'command:dial', 'device:card'];
const TERMINAL_ONLY = ['--json', '--authorised', '--list'];

function commandNamed(name) {
  const program = new Command().exitOverride();
  for (const add of COMMANDS) add(program);
  return program.commands.find((command) => command.name() === name);
}

function unreachable(name, fields) {
  const offered = fields.flatMap(({ flag, choices = [] }) => [flag, ...choices.map((choice) => choice.flag)]);
  const flags = commandNamed(name).options.flatMap(({ long, hidden }) => (hidden ? [] : long));
  return flags.filter((flag) => !offered.includes(flag) && !TERMINAL_ONLY.includes(flag));
}

/** Each field gets a value of its own, so that two which are swapped are found out. */
function typedInto({ kind, checked, choices }, index) {
  if (kind === 'check') return !checked;
  if (kind === 'choice' && choices) return String(choices.at(-1).value);
  const text = { number: `${index}`, range: '2000-3000', several: [`a${index}`, 'b'], lines: `a${index}\nb` };
  return text[kind] ?? `text${index}`;
}

describe.each(TESTS)('the form for $id', (one) => {
  test('has a field for each flag', () => {
    expect(
      unreachable(
        one.id,
        TARGETS.flatMap((target) => callFields({ target }, one)),
      ),
    ).toEqual([]);
  });

  test.each(TARGETS)('shows a command that gives its own options, for %s', (target) => {
    const fields = callFields({ target }, one);
    const values = { ...Object.fromEntries(fields.map((field, at) => [field.path, typedInto(field, at)])), target };
    const command = commandNamed(one.id).action(() => {});
    command.parse(commandOf(one.id, fields, values).split(' ').slice(2), { from: 'user' });
    const flags = command.opts();
    expect({ ...flags, ...callOptionsFrom(command.args[0], flags) }).toMatchObject(optionsOf(fields, values));
  });
});

test("the responder's form has a field for each flag", () => {
  const sections = TARGETS.flatMap(sectionsOf);
  expect(unreachable('respond', [...mainFields(''), ...sections.flatMap(({ fields }) => fields)])).toEqual([]);
});
