import type { Command } from 'commander';
import { allowYielding } from '../../../native/yielding.ts';
import { type CallFlags, callOptionsFrom, TARGET_HELP, withCallFlags } from '../call-flags.ts';
import { number } from '../values.ts';

export function measureCommand(program: Command): void {
  const command = program
    .command('measure')
    .hook('preAction', allowYielding)
    .summary('call an agent, and time its answers')
    .description('Calls an agent, asks it questions, and times each from the last sample out to the first sample in.')
    .argument('<target>', TARGET_HELP)
    .optionsGroup('Calls:')
    .option('--turns <n>', 'questions in each call (default: 5)', number);
  withCallFlags(command).action(async (target: string, flags: CallFlags & { readonly turns?: number }) => {
    const { measureInTerminal } = await import('../calling.ts');
    await measureInTerminal({ ...callOptionsFrom(target, flags), turns: flags.turns }, flags.json);
  });
}
